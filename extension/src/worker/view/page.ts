// The page as the end of a reply, in the call's view and within its budget.
import type { About } from "../../page/api";
import type { PageResult } from "../../protocol.gen";
import { head } from "../../shared/text";
import { toolFor } from "../session";
import { ignore } from "../time";
import type { Work } from "../work";
import { type GatherOptions, gather } from "./gather";
import { memoryOf } from "./refs";
import { renderSnapshot, type SnapshotOptions } from "./snapshot";
import { renderTable } from "./table";

const CUT = "\n… cut here; raise max_chars";

interface PageOptions extends GatherOptions {
  view?: string | undefined;
  root?: SnapshotOptions["root"];
  changesOnly?: boolean;
}

/** The last word on the budget, for replies whose fixed parts alone pass it. */
export function withinBudget(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text.toWellFormed();
  const kept = head(text, maxChars - CUT.length);
  return head((kept.includes("\n") ? kept.slice(0, kept.lastIndexOf("\n")) : kept) + CUT, maxChars).toWellFormed();
}

/** What a reply says before all else: what befell the tab, what stands over it, and whether it is about to move on. */
export const openingLines = (work: Work): string[] =>
  [work.notes, work.tab.prompts.lines(), work.tab.departure.words() ?? []].flat();

export function resultOf(work: Work, about: Pick<About, "url" | "title" | "pdf">, lines: string[]): PageResult {
  const pdf = about.pdf ? `this is a PDF; only ${toolFor("browser_read")} sees its text` : "";
  const { secrets } = work.tab.logs;
  const text = secrets.unusual([...openingLines(work), ...lines, pdf].filter(Boolean).join("\n"));
  const [url, title] = [secrets.address(about.url), secrets.address(about.title).toWellFormed()];
  return { text: withinBudget(text, work.maxChars), tabId: work.tab.id, url, title };
}

/** A lead that took finding out. If that `waited` on the page, rows gathered meanwhile may be older than it. */
type LateLead = Promise<Lead & { waited: boolean }>;

interface Lead {
  lines: string[];
  /** Set when the batch changed nothing. */
  idle?: boolean;
  /** The page's text that the lines give. */
  told?: string[];
}

const plainLead = async (lines: string[]): LateLead => ({ lines, waited: false });

/** Whether the tab has loaded a page since the run was last shown one. */
export const isNewPage = (work: Work): boolean => memoryOf(work).seenLoad !== work.tab.loading.commits;

/** `lead` is what the reply says before the page. The table's rows are gathered while that is still being found out. */
export async function showPage(work: Work, lead: string[] | LateLead, options: PageOptions = {}): Promise<PageResult> {
  const isTable = !options.root && (options.view ?? work.call.view) !== "snapshot";
  const gathering = isTable ? gather(work, options) : undefined;
  gathering?.catch(ignore);
  if (!options.find && !options.root) memoryOf(work).seenLoad = work.tab.loading.commits;
  const { lines, waited, idle, told } = await (Array.isArray(lead) ? plainLead(lead) : lead);
  const room = work.maxChars - [...openingLines(work), ...lines, ""].join("\n").length;
  if (!gathering) {
    const { find, root } = options;
    const changesOnly = options.changesOnly && idle && options.text !== true;
    const { text, about } = await renderSnapshot(work, { room, find, root, changesOnly });
    return resultOf(work, about, [...lines, text]);
  }
  const sight = await (waited ? gathering.then(() => gather(work, options)) : gathering);
  return resultOf(work, sight.about, [...lines, await renderTable(work, sight, { room, idle, told, ...options })]);
}
