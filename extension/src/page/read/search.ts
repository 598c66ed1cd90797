// Finds where a phrase might be from the page's raw text, so that styles are read only there.

import { lower, Scan } from "../selectors/scan";
import { Visibility } from "../sight/visibility";
import { drawsChildren } from "./order";
import { pageRoot } from "./walk";

function occurrences(text: string, word: string): number {
  let count = 0;
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length)) count++;
  return count;
}

export const wordsOf = (phrase: string): string[] => [
  ...new Set(lower(phrase).match(/[\p{L}\p{N}]+/gu) ?? lower(phrase).match(/\S+/g)),
];

export class TextSearch {
  readonly scan = new Scan();
  readonly visibility = new Visibility();
  private readonly whole: string;

  constructor(private readonly root: Element | null = pageRoot()) {
    this.whole = root ? lower(this.scan.text(root)) : "";
  }

  /** The phrase's words with how often the page has each, hidden text included, the rarest first. */
  wordsByRarity(phrase: string): { word: string; count: number }[] {
    return wordsOf(phrase)
      .map((word) => ({ word, count: occurrences(this.whole, word) }))
      .sort((a, b) => a.count - b.count || b.word.length - a.word.length);
  }

  /** The longest stretch of the phrase's words that the page has as it stands. */
  longestPartOf(phrase: string): string {
    const words = lower(phrase).split(" ");
    let longest = "";
    for (let from = 0, to = 1; to <= words.length; ) {
      const part = words.slice(from, to).join(" ");
      if (!this.whole.includes(part)) from++;
      else {
        if (part.length > longest.length) longest = part;
        to++;
      }
    }
    return longest;
  }

  /** For each place where the word is written, the smallest element around it, if that may show it. */
  *shownHolders(word: string): Generator<Element> {
    if (!this.root) return;
    for (const holder of this.holders(this.root, word, occurrences(this.whole, word))) {
      const drawn = holder.closest("select") ?? holder;
      if (this.mayShowText(drawn)) yield drawn;
    }
  }

  private mayShowText(element: Element): boolean {
    const seen = this.visibility.of(element);
    return !seen.absent && drawsChildren(element) && !seen.faded;
  }

  private *holders(element: Element, word: string, count: number): Generator<Element> {
    let unplaced = count;
    for (const child of this.scan.children(element)) {
      if (unplaced <= 0) return;
      const inside = occurrences(lower(this.scan.text(child)), word);
      if (inside) yield* this.holders(child, word, inside);
      unplaced -= inside;
    }
    if (unplaced > 0) yield element;
  }
}
