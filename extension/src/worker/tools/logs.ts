// The tool that shows a tab's logs, one of its requests, or its vitals.
import type { LogsParams, PageResult } from "../../protocol.gen";
import { Failure } from "../../shared/failure";
import { clip, fold, quote } from "../../shared/text";
import { type Entry, mayShow, type Reading } from "../logs/entry";
import { vitalsLines } from "../logs/vitals";
import { refuseSite, siteAllowed } from "../sites";
import { TOP } from "../tab/frames";
import { MOST_ENTRIES } from "../tab/logs";
import { steadily } from "../view/gather";
import { resultOf } from "../view/page";
import { fitting } from "../view/table";
import type { Work } from "../work";
import { begin } from "./begin";

/** How long a reply waits for bodies, objects and source maps. */
const PATIENCE_MS = 8000;
const FOOT_ROOM = 100;

export async function logs(work: Work, { kind = "console", find, request }: LogsParams): Promise<PageResult> {
  await begin(work);
  const { tab, call } = work;
  tab.dialogs.refuse();
  const { url = "", title = "" } = await chrome.tabs.get(tab.id);
  for (const site of [url, ...tab.driver.sites()]) refuseSite(call, site);
  const reading = { allowed: (site: string) => siteAllowed(call, site), until: Date.now() + PATIENCE_MS, maps: true };
  let lines: string[];
  if (request) lines = await details(work, request, reading, find);
  else if (kind === "vitals") {
    const vitals = await steadily(work, () => tab.frames.call(TOP, "vitals"));
    lines = vitalsLines(vitals, tab.logs.secrets);
  } else lines = await listing(work, kind, reading, find);
  return resultOf(work, { url, title }, lines);
}

function details(work: Work, written: string, reading: Reading, find: string | undefined): Promise<string[]> {
  const id = `r${written.trim().replace(/^r/i, "")}`;
  if (!/^r\d+$/.test(id))
    throw new Failure(
      "invalid_params",
      `request ${quote(clip(written, 60))} is no id such as r12; kind:"network" lists them, and takes find`,
    );
  const entry = work.tab.logs.entries.network.find((each) => each.id === id && mayShow(each, reading));
  if (entry) return entry.details(reading, work.maxChars - FOOT_ROOM, find);
  throw new Failure(
    "not_found",
    `${clip(id, 20)} is not among the last ${MOST_ENTRIES} requests of tab ${work.tab.id}; kind:"network" lists them, and another tab's need its tabId`,
  );
}

async function listing(work: Work, kind: "console" | "network" | "downloads", reading: Reading, find = "") {
  const entries: Entry[] = work.tab.logs.entries[kind];
  const all = await Promise.all(entries.filter((entry) => mayShow(entry, reading)).map((entry) => entry.text(reading)));
  const texts = counted(all.filter((text) => fold(text).includes(fold(find))));
  if (!texts.length) return [`no ${kind} entries${find ? ` match ${quote(find)}` : ""} since the tab was first driven`];
  // The newest is given even if it must be cut.
  const fit = Math.max(1, fitting(texts.toReversed(), work.maxChars - FOOT_ROOM).length);
  const cut = texts.length > fit ? [`+${texts.length - fit} earlier; raise max_chars or use find`] : [];
  return [...cut, ...texts.slice(-fit)];
}

/** Gives an entry that repeats once, with its count. */
function counted(texts: string[]): string[] {
  const runs: { text: string; times: number }[] = [];
  for (const text of texts) {
    const last = runs.at(-1);
    if (last?.text === text) last.times++;
    else runs.push({ text, times: 1 });
  }
  return runs.map(({ text, times }) => (times > 1 ? text.replace(/$/m, ` (${times} times)`) : text));
}
