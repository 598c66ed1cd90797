// Decodes a console line that a hook has reported.
import type { ConsoleReport } from "../../shared/liaison";
import { placesIn } from "../../shared/stack";
import { clip } from "../../shared/text";
import { type DriverEvent, type Logged, lineOf, MAX_VALUE, type Message } from "../driver/events";
import type { HookedDocument } from "./hooked-document";
import type { SourceMaps } from "./source-maps";

const MOST_PARTS = 200;

export function consoleEvent(report: ConsoleReport, from: HookedDocument, maps: SourceMaps): DriverEvent {
  const whole = report.parts
    .slice(0, MOST_PARTS)
    .map((part): Logged => (typeof part === "string" ? part : { json: String(part.json) }));
  const brief = whole.map((part) =>
    typeof part === "string" ? clip(part, MAX_VALUE) : { json: clip(part.json, MAX_VALUE) },
  );
  const stack = placesIn(report.stack).map((place) => ({ ...place, url: clip(place.url, 2000) }));
  const message: Message = {
    uncaught: report.uncaught === true,
    brief,
    whole: async () => brief,
    stack,
    original: async (place, allowed) => (from.alive ? maps.original(from, place, allowed) : undefined),
  };
  // The level stands unquoted in the log.
  const line = lineOf(/^\w{1,30}$/.test(report.level) ? String(report.level) : "log", whole, stack[0]);
  const { source } = from;
  const [address = "", origin = ""] = source.sites;
  return {
    type: "console",
    line,
    message,
    site: origin.startsWith("http") ? origin : address,
    source,
    replayed: false,
  };
}
