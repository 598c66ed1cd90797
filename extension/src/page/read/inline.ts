// Markdown for what stands within a line: pictures and code.

import { squash } from "../../shared/text";
import type { Seen } from "../sight/visibility";
import { type Piece, type Words, words } from "./layout";
import { flowsInline, type Reader, walkInside } from "./walk";

const hasInk = (piece: Piece): piece is Words => typeof piece !== "string" && /\S/.test(piece.text);

/** Whether the element was such a thing, and has been added. */
export function markInline(seen: Seen, reader: Reader): boolean {
  const { element } = seen;
  const tag = element.localName;
  if (tag === "img") {
    const alt = squash(element.getAttribute("alt") ?? "");
    if (alt && seen.shows) reader.add(words(` (image: ${alt}) `));
    return true;
  }
  if (tag !== "code" || !flowsInline(seen)) return false;
  const pieces: Piece[] = [];
  walkInside(seen, { add: (piece) => pieces.push(piece) });
  const [first, last] = [pieces.find(hasInk), pieces.findLast(hasInk)];
  if (first) first.text = first.text.replace(/\S/, "`$&");
  if (last) last.text = `${last.text.trimEnd()}\`${last.text.slice(last.text.trimEnd().length)}`;
  for (const piece of pieces) reader.add(piece);
  return true;
}
