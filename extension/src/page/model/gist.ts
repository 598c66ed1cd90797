// The text in view that the table's rows do not tell, ranked by how much it says about the page.

import { GistChars } from "../../protocol.gen";
import { clip, squash } from "../../shared/text";
import { HEADINGS } from "../aria/role";
import { closest } from "../dom";
import { isLabelText, isNotice } from "../watch/texts";
import { linesHolding } from "./lines";
import { textsInView, type Walk } from "./walk";

const DIALOG = "dialog,[role=dialog]";
const MAIN = "main,article,[role=main]";
const AROUND =
  "nav,header,footer,aside,[role=navigation],[role=banner],[role=contentinfo],[role=complementary],[role=toolbar]";
const RANKS = { lead: 0, dialog: 1, body: 2, around: 3 };
/** The worker drops the lines that it has told already, so it gets more than it will show. */
const CHARS_PER_RANK = 2 * GistChars;
/** A long alert or heading leaves room for the rest. */
const LONGEST_LEAD = 200;
/** So many headings of one level name items, whose text would mean nothing apart from them. */
const SERIES = 3;

export interface RankedLine {
  text: string;
  /** The lowest is the last to be left out, and comes first. */
  rank: number;
  /** The rank among which it stands, if not its own. */
  among?: number | undefined;
}

const headingOf = (text: Text) => closest(text, (at) => at.matches(HEADINGS));

function regionRankOf(text: Text): number {
  const region = closest(text, (at) => at.matches(`${DIALOG},${MAIN},${AROUND}`));
  if (region?.matches(DIALOG)) return RANKS.dialog;
  return region?.matches(AROUND) ? RANKS.around : RANKS.body;
}

/** `labels` are those of the listed controls. */
export function gistOf(walked: Walk, labels: Map<Element, string>): RankedLine[] {
  const named = new Set(labels.values());
  const isLabel = (text: Text) =>
    isLabelText(text) || closest(text, (at) => labels.get(at)?.includes(squash(text.data)) === true) !== null;
  const ranks = new Map<Text, number>();
  const spent = new Map<number, number>();
  for (const text of textsInView(walked)) {
    // The marks between links would bring in a whole line of labels.
    if (!/[\p{L}\p{N}]/u.test(text.data)) continue;
    const rank = headingOf(text) || isNotice(text) ? RANKS.lead : regionRankOf(text);
    const chars = spent.get(rank) ?? 0;
    const words = squash(text.data);
    if (chars > CHARS_PER_RANK || (rank !== RANKS.lead && named.has(words)) || isLabel(text)) continue;
    spent.set(rank, chars + words.length);
    ranks.set(text, rank);
  }
  const lines = linesHolding([...ranks.keys()]);
  const levels = Map.groupBy(lines, ({ node }) => headingOf(node)?.localName);
  return lines.flatMap(({ text, node }) => {
    const level = headingOf(node)?.localName;
    const among = level && (levels.get(level)?.length ?? 0) >= SERIES ? regionRankOf(node) : undefined;
    const rank = ranks.get(node) ?? RANKS.body;
    if (rank !== RANKS.lead && named.has(squash(text))) return [];
    return { text: clip(text, rank === RANKS.lead ? LONGEST_LEAD : CHARS_PER_RANK), rank, among };
  });
}
