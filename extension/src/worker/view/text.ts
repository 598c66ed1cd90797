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
  const kept = new Map<RankedLine, string>();
  let left = GistChars - told.join("").length;
  let more = false;
  for (const line of lines.toSorted((a, b) => a.rank - b.rank)) {
    const { text } = line;
    if (isTold(text)) continue;
    more = text.length > left;
    if (!more || left >= LEAST_PART) kept.set(line, textLine(clip(text, left)));
    if (more) break;
    // Many short lines cost their quotes.
    left -= textLine(text).length;
  }
  const inOrder = lines.toSorted((a, b) => (a.among ?? a.rank) - (b.among ?? b.rank));
  return { lines: inOrder.flatMap((line) => kept.get(line) ?? []), more };
}
