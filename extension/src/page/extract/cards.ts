// A list of like cards as a source of rows.

import { mergeOrder } from "../../shared/merge-order";
import type { Cells } from "../../shared/overlap";
import { elementsIn, isRendered } from "../dom";
import { numberIn } from "../read/grid";
import { seenOf } from "../sight/visibility";
import { fieldsOf, nameOfField, stepOf } from "./fields";
import { linksIn } from "./links";
import { type Column, type Drawn, inOrder, type Source } from "./source";

const MOST_IN_SHAPE = 40;
const MOST_FIELDS = 500;
const LINK = "link";
const REST = "rest";

/** The kinds of element that a card is built of. */
export function shapeOf(card: Element): Set<string> {
  const inner = elementsIn(card);
  for (let at = 0; at < inner.length && inner.length < MOST_IN_SHAPE; at++)
    inner.push(...elementsIn(inner[at] as Element));
  return new Set(inner.slice(0, MOST_IN_SHAPE).map(stepOf));
}

/** The cards like `model` that lie at the end of `way` from the root. Leaving one out is worse than taking a stray. */
export function cardsLike(root: Element, way: string[], model: Element): () => Element[] {
  const [tag, step, shape, classes] = [model.localName, stepOf(model), shapeOf(model), [...model.classList]];
  const isLike = (element: Element): boolean => {
    if (stepOf(element) === step) return true;
    if (classes[0] && element.classList.contains(classes[0])) return true;
    if (element.localName !== tag) return false;
    const own = shapeOf(element);
    const shared = own.intersection(shape).size;
    return tag === "li" || shared * 2 >= Math.min(own.size, shape.size) + Number(own.size + shape.size > 0);
  };
  return () =>
    way
      .reduce((boxes, next) => boxes.flatMap(elementsIn).filter((box) => stepOf(box) === next), [root])
      .flatMap(elementsIn)
      .filter(isLike);
}

export class Cards implements Source {
  readonly kind = "list";
  private readonly order: string[] = [];
  private readonly names = new Map([
    [LINK, LINK],
    [REST, REST],
  ]);

  constructor(
    readonly root: Element,
    private readonly cards: () => Element[],
  ) {}

  drawn(): Drawn {
    const cards = this.cards().filter(isRendered);
    // Empty boxes at either end stand for the cards that are not drawn.
    const isFilled = (card: Element) => elementsIn(card).length > 0 || !!card.textContent?.trim();
    const lines = cards.slice(Math.max(0, cards.findIndex(isFilled)), cards.findLastIndex(isFilled) + 1);
    const indexOf = (card: Element) => numberIn(card, "aria-posinset") || undefined;
    const indexes = new Set(lines.map(indexOf));
    // Cards in groups are numbered within each.
    const numbered = indexes.size === lines.length;
    const body = inOrder(lines.map((card) => ({ parts: [card], index: numbered ? indexOf(card) : undefined })));
    return { head: [], before: [], body, after: [] };
  }

  read({ parts: [card] }: Drawn["body"][number]): Cells {
    const cells = fieldsOf(seenOf(card), (key, element) => {
      if (!this.names.has(key) && this.names.size < MOST_FIELDS) this.names.set(key, nameOfField(element));
    });
    // Cards that have little in common would otherwise bring columns without end.
    const rest = [...cells].filter(([key]) => !this.names.has(key));
    for (const [key] of rest) cells.delete(key);
    if (rest.length) cells.set(REST, rest.map(([, text]) => text).join(" "));
    const links = linksIn(card);
    const main = links.find((link) => link.matches(":is(h1,h2,h3,h4,h5,h6) *,:has(h1,h2,h3,h4,h5,h6)")) ?? links[0];
    if (main) cells.set(LINK, main.href);
    mergeOrder(this.order, cells.keys());
    return cells;
  }

  columns(): Column[] {
    return this.order.map((key) => ({ key, name: this.names.get(key) ?? "" }));
  }

  declared({ body: [first] }: Drawn): number {
    return first?.index ? numberIn(first.parts[0], "aria-setsize") : 0;
  }
}
