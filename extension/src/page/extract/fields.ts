// The fields of a card: its pieces of text, each keyed by the way to it through the card's markup.

import type { Cells } from "../../shared/overlap";
import { HEADINGS } from "../aria/role";
import { childrenOf, isText } from "../dom";
import { cellText } from "../read/cell";
import { type Piece, readable } from "../read/layout";
import { flowsInline, walkElement, walkInside } from "../read/walk";
import type { Seen } from "../sight/visibility";

const WHOLE = "h1,h2,h3,h4,h5,h6,p,input,select,textarea,progress,meter,pre,table,svg,[aria-checked],[aria-valuenow]";
/** Classes that lay out or colour, and so say nothing of what an element holds. */
const STYLING = /^(text|font|bg|col|flex|grid|row|css|jsx|has|btn|small|muted)(-|$)|^[a-z]{1,2}-|[\d:[]/;
const TAG_NAMES: Record<string, string> = { time: "time", a: "link text", button: "button", input: "value" };

/** The first class is most often the one that says what a thing is, and the others its state. */
export const stepOf = (element: Element): string =>
  `${element.localName}.${element.classList[0]?.replace(/\d+/g, "") ?? ""}`;

export function nameOfField(element: Element): string {
  const [itemprop, testId] = [element.getAttribute("itemprop"), element.getAttribute("data-testid")];
  const word = [...element.classList].find((name) => !STYLING.test(name));
  const heading = element.closest(HEADINGS) && "title";
  return itemprop || testId || heading || word?.replace(/^.*__/, "") || TAG_NAMES[element.localName] || "text";
}

/** `found` hears of the element behind each key. */
export function fieldsOf(card: Seen, found: (key: string, element: Element) => void): Cells {
  const cells: Cells = new Map();
  const put = (key: string, element: Element, text: string) => {
    if (!text) return;
    cells.set(key, text);
    found(key, element);
  };
  const visit = (seen: Seen, key: string): void => {
    const { element } = seen;
    if (element.matches(WHOLE) && seen.parent) {
      put(key, element, cellText(seen, undefined, true));
      return;
    }
    // Words in a sentence belong to it, whatever they are wrapped in.
    const isSentence = [...childrenOf(element)].some((node) => isText(node) && /[\p{L}\p{N}]/u.test(node.data));
    const pieces: Piece[] = [];
    const add = (piece: Piece) => void pieces.push(piece);
    const counts = new Map<string, number>();
    if (isSentence) cells.set(key, "");
    walkInside(seen, {
      add,
      element(child) {
        if (isSentence && flowsInline(child) && !child.element.matches(WHOLE)) return walkElement(child, { add });
        const step = stepOf(child.element);
        counts.set(step, (counts.get(step) ?? 0) + 1);
        visit(child, `${key}/${step}${counts.get(step)}`);
      },
    });
    const own = readable(pieces).trim();
    if (own) put(key, element, own);
    else cells.delete(key);
  };
  visit(card, "");
  return cells;
}
