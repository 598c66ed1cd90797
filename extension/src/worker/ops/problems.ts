// The `problems:` of a reply: the uncaught errors and failed requests that a batch set off.
import { ConsoleEntry } from "../logs/console-entry";
import { mayShow } from "../logs/entry";
import { toolFor } from "../session";
import { isLocalHost, siteAllowed } from "../sites";
import type { Suspect } from "../tab/logs";
import type { Tab } from "../tab/tab";
import { fitting } from "../view/table";
import type { Work } from "../work";

const MOST_LINES = 5;
const MAPS_MS = 3000;

const isMinor = (entry: Suspect): boolean => !(entry instanceof ConsoleEntry) && entry.isMinor;

/** `tabs` are those that the batch worked in since that time. */
export async function problemLines(work: Work, tabs: Iterable<Tab>, since: number): Promise<string[]> {
  const reading = { allowed: (site: string) => siteAllowed(work.call, site), until: Date.now() + MAPS_MS, maps: false };
  const found = [...tabs]
    .flatMap((tab) => tab.logs.problemsSince(since).map((entry) => ({ tab, entry })))
    .filter(({ entry }) => mayShow(entry, reading));
  const alike = [...Map.groupBy(found, ({ entry }) => entry.signature).values()];
  const ranked = alike.flatMap((all) => all.slice(0, 1).map((first) => ({ ...first, more: all.length - 1 })));
  // Errors have no id to look them up by, so many failed requests do not crowd them out.
  const rank = ({ entry }: { entry: Suspect }) => (entry instanceof ConsoleEntry ? 0 : isMinor(entry) ? 2 : 1);
  const kept = new Set(ranked.toSorted((a, b) => rank(a) - rank(b)).slice(0, MOST_LINES));
  const lines = await Promise.all(
    ranked
      .filter((each) => kept.has(each))
      .map(async ({ tab, entry, more }) => {
        // A public site's maps are slow to fetch, and of no use to most who act on it.
        const maps = entry.sites.some((site) => isLocalHost(URL.parse(site)?.hostname ?? ""));
        const line = await entry.problem({ ...reading, maps });
        return `  ${line}${more ? ` (+${more} like it)` : ""}${tab === work.tab ? "" : ` in tab ${tab.id}`}`;
      }),
  );
  const shown = fitting(lines, work.maxChars / 4);
  const rest =
    ranked.length > shown.length ? [`  +${ranked.length - shown.length} more; ${toolFor("browser_logs")} has all`] : [];
  return ranked.length ? ["problems:", ...shown, ...rest] : [];
}
