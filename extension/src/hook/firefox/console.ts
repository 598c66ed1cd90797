// Tells of what the page writes to its console, and of the errors that it does not catch.
import { formatted } from "../../shared/console-format";
import type { ConsoleReport } from "../../shared/liaison";
import { placesIn } from "../../shared/stack";
import { apply, listen, quietly, replace } from "../patch";
import { writeObject } from "../values";
import { isDriven, natives, tell } from "./liaison";

type Part = ConsoleReport["parts"][number];

/** Each method, and its level as Chromium names it. */
const LEVELS = {
  log: "log",
  info: "info",
  debug: "debug",
  warn: "warning",
  error: "error",
  trace: "trace",
  assert: "assert",
  dir: "dir",
  table: "table",
  group: "startGroup",
  groupCollapsed: "startGroupCollapsed",
};
const MOST_VALUES = 50;
const MOST_CAUSES = 5;
/** A page that logs more objects than this in a second has the rest left shut. */
const OPENED_A_SECOND = 200;

const NativeError = Error;
const { now } = Date;
let opening = { second: 0, count: 0 };
/** Set while a line is written, or handed on to what may be the functions of an earlier hook. */
let writing = false;

function mayOpen(): boolean {
  const second = Math.floor(now() / 1000);
  if (second !== opening.second) opening = { second, count: 0 };
  return ++opening.count <= OPENED_A_SECOND;
}

const isError = (value: unknown): value is Error => Error.isError(value) || value instanceof NativeError;

/** With its stack as Chromium writes one, which is how the log reads it. */
function writeError(error: Error, depth = 1): string {
  const frames = placesIn(String(error.stack ?? "")).map(({ name, url, line, column }) => {
    const place = `${url}:${line + 1}:${column + 1}`;
    return `\n    at ${name ? `${name} (${place})` : place}`;
  });
  const { cause } = error;
  const own = `${error}${frames.join("")}`;
  if (cause === undefined || depth >= MOST_CAUSES) return own;
  const text = isError(cause)
    ? writeError(cause, depth + 1)
    : typeof cause === "string"
      ? cause
      : JSON.stringify(cause);
  return `${own}\nCaused by: ${text}`;
}

function write(value: unknown): Part {
  try {
    if (isError(value)) return writeError(value);
    if (value instanceof Element) return [value.localName + (value.id && `#${value.id}`), ...value.classList].join(".");
    if (typeof value === "bigint") return `${value}n`;
    if (typeof value !== "object" || !value || value instanceof Date || value instanceof RegExp) return String(value);
    return { json: mayOpen() ? apply(writeObject, value, [[]]) : "{…}" };
  } catch {
    return "(unreadable)";
  }
}

/** The console turns a value into what its code in the first one asks for. */
function partsOf(values: unknown[]): Part[] {
  const hasFormat = typeof values[0] === "string";
  const codes = hasFormat ? ((values[0] as string).match(/%[%sdifoOc]/g) ?? []).filter((code) => code !== "%%") : [];
  const written = values.slice(0, MOST_VALUES).map((value, index) => {
    const code = codes[index - 1] ?? "";
    if (typeof value !== "number" && typeof value !== "string") return write(value);
    if (code === "%d" || code === "%i") return `${Number.parseInt(`${value}`, 10)}`;
    return `${code === "%f" ? Number.parseFloat(`${value}`) : value}`;
  });
  return formatted(written, hasFormat);
}

function followErrors(): void {
  // Firefox fails a page's requests as soon as it sets out for another, which is no fault of the page's.
  let leaving = false;
  for (const type of ["beforeunload", "pointerdown", "keydown"])
    listen(window, type, () => {
      leaving = type === "beforeunload";
    });
  const uncaught = (event: Event, lead: string, thrown: unknown, place = "") => {
    const parts = thrown === undefined ? [lead] : [`${lead} `, write(thrown)];
    const stack = isError(thrown) && placesIn(String(thrown.stack)).length ? String(thrown.stack) : place;
    // A later listener may yet say that it has dealt with it.
    const tellUnlessHandled = () => event.defaultPrevented || tell({ level: "error", parts, uncaught: true, stack });
    void natives.scheduler.postTask(tellUnlessHandled, { priority: "user-blocking" });
  };
  listen(window, "error", (event: ErrorEvent) => {
    if (!event.isTrusted || !(event instanceof ErrorEvent)) return;
    const { error, message, filename, lineno, colno } = event;
    if (!error && message.startsWith("ResizeObserver loop")) return;
    // Of another origin's script the browser tells only that it failed.
    uncaught(
      event,
      error === null || error === undefined ? `Uncaught ${message}` : "Uncaught",
      error ?? undefined,
      `@${filename}:${lineno}:${colno}`,
    );
  });
  listen(window, "unhandledrejection", (event: PromiseRejectionEvent) => {
    const isCutOff = leaving && /NetworkError|AbortError/.test(`${write(event.reason)}`);
    if (event.isTrusted && !isCutOff) uncaught(event, "Uncaught (in promise)", event.reason);
  });
  listen(window, "securitypolicyviolation", (event: SecurityPolicyViolationEvent) => {
    const { isTrusted, blockedURI, effectiveDirective, disposition, sourceFile } = event;
    if (!isTrusted || sourceFile.startsWith("moz-extension")) return;
    const verb = disposition === "enforce" ? "blocked" : "would block";
    const text = `The page's Content Security Policy (${effectiveDirective}) ${verb} ${blockedURI}`;
    tell({ level: "error", parts: [text], uncaught: false, stack: "" });
  });
}

export function followConsole(): void {
  for (const [method, level] of Object.entries(LEVELS)) {
    replace(console, method, (native, self, args) => {
      if (writing || (level === "assert" && args[0]) || !isDriven()) return apply(native, self, args);
      writing = true;
      try {
        quietly(() => {
          const parts = level === "assert" ? ["Assertion failed: ", ...partsOf(args.slice(1))] : partsOf(args);
          tell({ level, parts, uncaught: false, stack: new NativeError().stack ?? "" });
        });
        return apply(native, self, args);
      } finally {
        writing = false;
      }
    });
  }
  followErrors();
}
