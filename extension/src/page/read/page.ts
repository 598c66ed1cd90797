// Cuts prose to one reply. Nothing here touches the DOM.
//
// Our notes are the only lines that start with "[", and an offset counts characters of the text being paged through.

import { RefPattern } from "../../protocol.gen";
import { Failure } from "../../shared/failure";
import { clip, head, quote } from "../../shared/text";
import type { Block } from "./block";
import { findPassages } from "./find";

interface PageOptions {
  /** The block to start at when there is no offset. */
  start: number;
  /** About how many characters come after the blocks. */
  unread?: number;
  find?: string;
  offset?: number;
  maxChars: number;
}

/** What mere mentions may add to the first page once a section has answered the search. */
const MENTIONS_ALLOWANCE = 600;
/** The start of a line that could be taken for a note, a tab's header or a row of the element table. */
const OUR_LINE = new RegExp(String.raw`^(?=\[|tab \d+ ·|${RefPattern} (?:click|fill|select|upload))`, "gm");

/** Stands for the bracket of a note until the cut is made. `defuse` leaves no control character in page text. */
const NOTE = "\u0003";

export function pageOfProse(blocks: Block[], { start, unread = 0, find, offset, maxChars }: PageOptions): string {
  if (!find?.trim()) {
    const { text, starts } = layOut(blocks);
    return text ? cut(text, offset ?? starts[start] ?? 0, maxChars, text.length, unread) : "[the page shows no text]";
  }
  const passages = findPassages(blocks, find);
  if (!passages.length) {
    const partial = blocks.find(({ kind }) => kind === "note");
    const advice = partial ? `a grid shows only ${partial.text}` : "try fewer words, or read without find";
    return `[no text matches ${quote(clip(find, 80))}; ${advice}]`;
  }
  const { text, starts } = layOut(passages.flatMap((passage) => passage.blocks));

  let stop = text.length;
  if (!offset && passages[0]?.named) {
    let count = 0;
    let allowed = 0;
    for (const passage of passages) {
      count += passage.blocks.length;
      const end = starts[count] ?? text.length;
      if (passage.named) allowed = end + MENTIONS_ALLOWANCE;
      if (end > allowed) break;
      stop = end;
    }
  }
  return cut(text, offset ?? 0, maxChars, stop);
}

function layOut(blocks: Block[]): { text: string; starts: number[] } {
  const starts: number[] = [];
  let text = "";
  let previous: Block | undefined;
  for (const block of blocks) {
    const joined =
      block.kind === "row"
        ? previous?.kind && previous.kind !== "item"
        : block.kind === "item" && previous?.kind === "item";
    if (previous) text += joined ? "\n" : "\n\n";
    starts.push(text.length);
    text += block.kind === "note" ? `${NOTE}${block.text}]` : defuse(block.text);
    previous = block;
  }
  return { text, starts };
}

function defuse(source: string): string {
  const text = source.replace(/[\r\u2028\u2029]/g, "\n").replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "");
  if (text.search(OUR_LINE) < 0) return text;
  // A backslash would change code, so a listing is indented instead.
  return text.startsWith("```") ? text.replace(/^/gm, "  ") : text.replace(OUR_LINE, "\\");
}

function cut(text: string, offset: number, maxChars: number, stop: number, unread = 0): string {
  if (offset >= text.length) {
    throw new Failure("invalid_params", `offset ${offset} is past the end; use one from 0 to ${text.length - 1}`);
  }
  const from = head(text, offset).length;
  const countFrom = (at: number) =>
    unread ? `about ${Number((text.length + unread - at).toPrecision(2))}` : text.length - at;
  const before = from ? `[from offset ${from} of ${countFrom(0)}; offset 0 is the start]\n` : "";
  const more = (to: number) => `\n[${countFrom(to)} more characters; continue with offset ${to}]`;
  // One character is kept for a backslash, since a cut can put anything at the start of a line.
  const room = maxChars - before.length - 1;
  const fits = !unread && stop === text.length && stop - from <= room;
  const longestNote = more(0).length + String(text.length).length;
  const to = fits ? stop : breakBefore(text, from, Math.min(stop, from + Math.max(room - longestNote, 2)));
  const body = text.slice(from, to).trimEnd().replace(OUR_LINE, "\\").replaceAll(NOTE, "[").toWellFormed();
  return before + body + (to < text.length || unread ? more(to) : "");
}

/** The best place to stop at or before `limit`: between blocks, else lines, else words. */
function breakBefore(text: string, from: number, limit: number): number {
  if (limit >= text.length || text[limit - 1] === "\n") return limit;
  const part = text.slice(from, limit);
  for (const gap of ["\n\n", "\n", " "]) {
    const at = part.lastIndexOf(gap);
    if (at > part.length / 2) return from + at + gap.length;
  }
  return from + head(part, part.length).length;
}
