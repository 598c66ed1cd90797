// Markdown for what stands within a line: pictures, code and links.

import { Masker } from "../../shared/mask";
import { clip, squash } from "../../shared/text";
import { nameOf } from "../aria/name";
import type { Seen } from "../sight/visibility";
import { type Piece, type Words, words } from "./layout";
import { textOf } from "./text";
import { flowsInline, type Reader, walkInside } from "./walk";

const hasInk = (piece: Piece): piece is Words => typeof piece !== "string" && /\S/.test(piece.text);

/** Adds an element in a way of its own, and says whether it did. */
export type Marker = (seen: Seen, reader: Reader) => boolean;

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

const LONGEST_DATA_ADDRESS = 60;

function addressOf(element: Element): string | undefined {
  const written = element.matches("a:any-link") && (element.getAttribute("href") ?? element.getAttribute("xlink:href"));
  const url = typeof written === "string" ? URL.parse(written, element.baseURI) : null;
  if (!url || url.protocol === "javascript:") return undefined;
  return new Masker().address(url.protocol === "data:" ? clip(url.href, LONGEST_DATA_ADDRESS) : url.href);
}

/** A link is followed by its address. One with no words of its own, such as an icon, gets its name. */
export function markInlineAndLinks(seen: Seen, reader: Reader): boolean {
  const { element } = seen;
  const address = addressOf(element);
  if (!address) return !(element.localName === "code" && element.querySelector("a")) && markInline(seen, reader);
  walkInside(seen, reader);
  const worded = textOf(element, { limit: 1, alts: true }) !== "";
  if (worded || seen.shows) reader.add(words(`${worded ? "" : ` ${squash(nameOf(element))}`} <${address}> `));
  return true;
}
