// Joins pieces of text as the browser lays them out, less the wrapping. Nothing here reads styles.

import { withoutGlyphs } from "../aria/generated";

/** What becomes of white space: the values of `white-space-collapse` that differ for a reader. */
export type Spacing = "collapse" | "preserve" | "preserve-breaks";

export interface Words {
  text: string;
  spacing: Spacing;
  /** Absent for words that no Text node holds, such as a select's choice. */
  node?: Text;
}

/** Keeps words apart on one line. */
export const GAP = "gap";
/** Ends the line, if one has begun. */
export const EDGE = "edge";
/** Ends the line, even an empty one. */
export const BREAK = "break";

export type Piece = Words | typeof GAP | typeof EDGE | typeof BREAK;

/** The part of a passage's text, from `start` up to `end`, that one Text node draws. */
export interface Run {
  node: Text;
  start: number;
  end: number;
}

export interface Passage {
  text: string;
  runs: Run[];
}

/** Words of our own, or of an attribute. */
export const words = (text: string): Words => ({ text, spacing: "collapse" });

/** Without an icon font's pictures, which would leave their spaces behind if they went after laying out. */
function unglyphed(piece: Piece): Piece {
  if (typeof piece === "string") return piece;
  const text = withoutGlyphs(piece.text);
  return text === piece.text ? piece : { text, spacing: piece.spacing };
}

const NEEDS_CLEANING = /[\t\n\f\r\u00a0\u00ad\u200b\ufeff]| {2}/;

function cleaned({ text, spacing }: Words): string {
  if (!NEEDS_CLEANING.test(text)) return text;
  const drawn = text.replace(/[\u00ad\u200b\ufeff]/g, "");
  if (spacing === "collapse") return drawn.replace(/[ \t\n\f\r]+/g, " ");
  const lines = drawn.replace(/\r\n?/g, "\n");
  return spacing === "preserve" ? lines : lines.replace(/[ \t\f]+/g, " ").replace(/ ?\n ?/g, "\n");
}

/** The pieces as text with the page's line breaks and indentation. `runs` is filled if it is given. */
export function layOut(pieces: readonly Piece[], runs?: Run[]): string {
  let text = "";
  let lineBegun = false;
  let endsInSpace = false;
  let spaceOwed = false;
  for (const piece of pieces) {
    if (piece === GAP) spaceOwed ||= !endsInSpace;
    else if (typeof piece === "string") {
      if (lineBegun || piece === BREAK) text += "\n";
      lineBegun = spaceOwed = false;
    } else {
      let part = cleaned(piece);
      const collapses = piece.spacing !== "preserve";
      if (collapses && part.startsWith(" ")) {
        spaceOwed = true;
        part = part.slice(1);
      }
      const trails = collapses && part.endsWith(" ");
      if (trails) part = part.slice(0, -1);
      if (!part) continue;
      if (spaceOwed && lineBegun && !part.startsWith("\n")) text += " ";
      if (piece.node) runs?.push({ node: piece.node, start: text.length, end: text.length + part.length });
      text += part;
      lineBegun = !part.endsWith("\n");
      endsInSpace = part.endsWith(" ");
      spaceOwed = trails;
    }
  }
  let end = text.length;
  while (text[end - 1] === "\n") end--;
  return text.slice(0, end).replaceAll("\u00a0", " ");
}

/** The pieces as they are shown to a reader. */
export const readable = (pieces: readonly Piece[]): string => trimLines(layOut(pieces.map(unglyphed)));

/** Drops what shows nothing: spaces at the ends of lines, and empty lines before and after. */
export function trimLines(text: string): string {
  if (!text.includes("\n")) return text.trimEnd();
  const lines = text.split("\n").map((line) => line.trimEnd());
  return lines.slice(Math.max(0, lines.findIndex(Boolean)), lines.findLastIndex(Boolean) + 1).join("\n");
}

/** Laying out keeps exactly these characters, in their order, which is how an offset finds its way back. */
const INK = /[^\s\u00ad\u200b]/g;

/** Where the passage's text from `from` up to `to` is drawn: a range in each Text node that has a part of it. */
export function rangesIn({ text, runs }: Passage, from: number, to: number): Range[] {
  const inkIn = (start: number, end: number) => text.slice(start, end).match(INK)?.length ?? 0;
  return runs.flatMap(({ node, start, end }) => {
    const first = Math.max(from, start);
    const count = inkIn(first, Math.min(to, end));
    if (!count) return [];
    const marks = [...node.data.matchAll(INK).drop(inkIn(start, first)).take(count)];
    const range = new Range();
    range.setStart(node, marks[0]?.index ?? 0);
    range.setEnd(node, (marks.at(-1)?.index ?? -1) + 1);
    return range;
  });
}
