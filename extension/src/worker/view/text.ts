// The `text:` part of a table: all that is in view, or the gist of a page that has just loaded.
import type { RankedLine } from "../../page/model/gist";
import { GistChars } from "../../protocol.gen";
import { clip, quote } from "../../shared/text";

/** The start of a line is worth giving only from this length. */
const LEAST_PART = 40;

export const textLine = (text: string): string => `  ${quote(clip(text, 1000))}`;

/** `told` is the text that the reply gives already, which counts against the gist. */
export function gistLines(lines: RankedLine[], told: string[]): { lines: string[]; more: boolean } {
  const isTold = (text: string) => told.some((each) => each === text || each === clip(text, each.length || 1));
  const ranked = lines.toSorted((a, b) => a.rank - b.rank).map(({ text }) => text);
  const kept: string[] = [];
  let left = GistChars - told.join("").length;
  for (const text of new Set(ranked.filter((each) => !isTold(each)))) {
    if (text.length > left)
      return { lines: (left < LEAST_PART ? kept : [...kept, clip(text, left)]).map(textLine), more: true };
    kept.push(text);
    // Many short lines cost their quotes.
    left -= textLine(text).length;
  }
  return { lines: kept.map(textLine), more: false };
}
