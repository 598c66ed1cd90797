// The element table, whole or as the change from what the agent last saw.

import type { About } from "../../page/api";
import type { Row } from "../../page/model/look";
import { RefPattern } from "../../protocol.gen";
import { clip, quote, squash } from "../../shared/text";
import { toolFor } from "../session";
import type { Work } from "../work";
import { changeSince, remember } from "./change";
import type { GatherOptions, Placed, Sight } from "./gather";
import { giveRefs, memoryOf } from "./refs";
import { gistLines, textLine } from "./text";

const PLACES = { "": "", above: " ↑ above view", below: " ↓ below view", boxed: " ↕ scrolled out of its box" };
/** Room for a ref and a frame's name, which are not known until the rows are chosen. */
const REF_ROOM = 8;
const FOOT_ROOM = 70;

const OUR_LINE = new RegExp(
  String.raw`^(${RefPattern}\b|frame f|tab \d|page (changed|did|tools)|(new text|text|problems|gone|cross-origin frames|frames not read):|new tab \d|still loading|session \w|rows \d|PASS|FAIL|[-+#[]|\d+\.)`,
);

/** A title is bare, as people write it, unless it could pass for one of our own lines. */
export function titleLine(work: Work, { title, url }: Pick<About, "title" | "url">): string {
  const text = clip(work.tab.logs.secrets.address(squash(title)), 100);
  const plain = quote(text) === `"${text}"` && !OUR_LINE.test(text);
  const address = clip(work.tab.logs.secrets.address(url), 300);
  return text ? `${plain ? text : quote(text)} — ${address}` : address;
}

export const tabLine = ({ tab }: Work, ...facts: string[]): string =>
  [`tab ${tab.id}`, ...facts, ...tab.overrides.words()].join(" · ");

export const selectionWords = ({ tab }: Work, selected: string): string[] =>
  selected ? [`selected ${quote(tab.logs.secrets.hide(selected))}`] : [];

function bodyOf(row: Row, repeats: boolean): string {
  const context = row.context && (repeats || row.repeats || !row.label) ? ` in ${quote(row.context)}` : "";
  const marks = PLACES[row.place] + (row.covered ? " ⊘ covered" : "") + (row.draggable ? " ⇄ draggable" : "");
  return `${row.kind} ${quote(row.label)}${row.holdings}${context}${row.conditions}${marks}`;
}

export const refOf = ({ group, shown }: Placed): string => `${group ? `${group.name}.` : ""}e${shown.ref}`;

/** Takes as many lines as fit, where each needs `gap` more characters than it has. */
export function fitting(lines: string[], room: number, gap = 1): string[] {
  let left = room;
  const count = lines.findIndex((line) => {
    left -= line.length + gap;
    return left < 0;
  });
  return count < 0 ? lines : lines.slice(0, count);
}

interface TableOptions {
  room: number;
  find?: string | undefined;
  /** Show only what changed, if the page is mostly as the agent last saw it. */
  changesOnly?: boolean;
  text?: GatherOptions["text"];
  /** Set when the batch changed nothing. */
  idle?: boolean | undefined;
  /** The page's text that the reply gives already. */
  told?: string[] | undefined;
}

export async function renderTable(
  work: Work,
  sight: Sight,
  { room, find, changesOnly, text, idle, told = [] }: TableOptions,
): Promise<string> {
  const keyOf = ({ group, shown }: Placed) => `${group?.name}\n${shown.label}`;
  const labels = Map.groupBy(sight.rows, keyOf);
  const bodies = new Map(sight.rows.map((row) => [row, bodyOf(row.shown, labels.get(keyOf(row))?.length !== 1)]));
  const head = [
    titleLine(work, sight.about),
    tabLine(work, `scroll ${sight.scroll.join("/")}`, ...selectionWords(work, sight.selected)),
  ];
  const toolLines = fitting(sight.tools, room / 3, 3).map((tool) => `  ${tool}`);
  const tools = sight.tools.length ? ["page tools:", ...toolLines] : [];
  const lists = sight.lists.map((list) =>
    find ? `${list} rendered: find saw only those; scroll or filter the list for the rest` : list,
  );
  const closed = sight.closed.length
    ? [`cross-origin frames: ${[...new Set(sight.closed.map(({ host }) => quote(host)))].slice(0, 10).join(", ")}`]
    : [];
  if (sight.silent)
    closed.push(`frames not read: ${sight.silent} did not answer in time, being busy or too many; try again`);
  const gist = text === "gist" ? gistLines(sight.lines, told) : undefined;
  const texts = gist?.lines ?? sight.lines.map((line) => textLine(line.text));
  const fixed = [...head, ...tools, ...lists, ...closed].join("\n").length + FOOT_ROOM;
  // Text that was not asked for takes little room from the rows.
  const textRoom = Math.min(texts.join("\n").length, gist ? room / 8 : room / 2);
  const rows = rowsThatFit(sight.rows, bodies, room - fixed - textRoom, !find);
  const cut = sight.rows.length - rows.length;
  await giveRefs(work, rows);

  const table = {
    document: sight.about.document,
    head: [...head, tools.join("\n")],
    rows: new Map(rows.map((row) => [refOf(row), bodies.get(row) ?? ""])),
    foot: [...lists, ...closed, cut].join("\n"),
  };
  const earlier = memoryOf(work).table;
  const change = changesOnly ? changeSince(earlier, table) : undefined;
  remember(memoryOf(work), table, Boolean(find));
  const news = rows.filter((row) => !change || change.refs.has(refOf(row)));
  const out = [...(change ?? table).head.filter(Boolean), ...rowLines(news, bodies)];
  if (change?.gone.length)
    out.push(clip(`gone: ${change.gone.join(" ")}`, Math.max(40, room - out.join("\n").length - FOOT_ROOM)));
  if (idle && change && !out.length && !texts.length && earlier?.foot === table.foot) return "";
  if (!sight.rows.length)
    out.push(
      find
        ? `no control matches ${quote(clip(find, 60))}; ${toolFor("browser_read")} with find searches the text`
        : "no controls in view",
    );
  out.push(...lists, ...closed);
  if (cut || (find && sight.more))
    out.push(`+${cut + sight.more} more; raise max_chars or ${find ? "narrow" : "use"} find`);
  else if (sight.more && !change) out.push(`+${sight.more} more; scroll to reveal`);
  if (texts.length) {
    const shown = fitting(texts, room - out.join("\n").length - FOOT_ROOM);
    if (shown.length || !gist) out.push("text:", ...shown);
    if (gist && shown.length && (gist.more || shown.length < texts.length)) out.push("+more text; text:true has all");
    else if (!gist && shown.length < texts.length)
      out.push(`+${texts.length - shown.length} more lines; raise max_chars or use ${toolFor("browser_read")}`);
  }
  return out.join("\n");
}

function rowsThatFit(rows: Placed[], bodies: Map<Placed, string>, room: number, viewFirst: boolean): Placed[] {
  const rank = ({ shown }: Placed) => (viewFirst ? Number(shown.covered) + 2 * Number(shown.place !== "") : 0);
  const ranked = rows.toSorted((a, b) => rank(a) - rank(b));
  const frameLines = new Set(rows.flatMap(({ group }) => (group ? `frame ${group.name} "${group.host}" ` : [])));
  const costs = ranked.map((row) => " ".repeat(REF_ROOM + (row.group ? 4 : 0)) + bodies.get(row));
  const kept = new Set(ranked.slice(0, fitting(costs, room - [...frameLines].join("").length).length));
  return rows.filter((row) => kept.has(row));
}

function rowLines(rows: Placed[], bodies: Map<Placed, string>): string[] {
  const groups = [...Map.groupBy(rows, (row) => row.group?.name).values()].sort(
    (a, b) => Number(Boolean(a[0]?.group)) - Number(Boolean(b[0]?.group)),
  );
  return groups.flatMap((members) => {
    const group = members[0]?.group;
    return [
      ...(group ? [`frame ${group.name} ${quote(group.host)}`] : []),
      ...members.map((row) => `${refOf(row)} ${bodies.get(row)}`),
    ];
  });
}
