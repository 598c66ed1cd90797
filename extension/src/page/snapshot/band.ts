// The horizontal band of the page that a snapshot covers, and how the rest is skipped unvisited.

import { firstIndex } from "../../shared/bisect";
import { type Box, centreOf, heightOf, isEmpty, overlaps } from "../../shared/geometry";
import { focusedElement, isElement, shadowOf, withAncestors } from "../dom";
import { isVisit, type Visit, type Walk } from "../model/walk";

/** From this many children on, a list in page order is searched rather than walked. */
const LONG_LIST = 200;
const ORDER_SAMPLES = 16;
/** Items of one line of a grid end at different heights, so a search by position is off by up to this many. */
const SLACK = 24;
const OVERLAYS = "dialog[open],[popover],[role=dialog],[role=alertdialog],[role=alert]";

/** Elements that hold something which may float in view, wherever their own boxes are. */
export function overlayHolders(walked: Walk): Set<Element> {
  const inView = (element: Element | null) => {
    const box = element?.getBoundingClientRect();
    return !!box && box.bottom > walked.view.top && box.top < walked.view.bottom;
  };
  const { x, y } = centreOf(walked.view);
  const centre = document.elementFromPoint(x, y);
  return withAncestors(
    [...document.querySelectorAll(OVERLAYS), ...straysIn(walked), focusedElement(), centre].filter(inView),
  );
}

/** What lies in view although a box around it does not. */
function straysIn({ root, view }: Walk): Element[] {
  const gather = (visit: Visit, away: boolean): Element[] => {
    const inView = overlaps(visit.rect, view);
    if (inView && away) return [visit.element];
    return visit.content.filter(isVisit).flatMap((inner) => gather(inner, away || !(inView || isEmpty(visit.rect))));
  };
  return gather(root, false);
}

export class Band {
  skippedAbove = false;
  skippedBelow = false;
  /** Grows whenever something is left out. */
  skips = 0;

  constructor(
    readonly top: number,
    readonly bottom: number,
    private readonly pinned: ReadonlySet<Element>,
  ) {}

  /** Whether the element lies wholly outside the band. One with no height says nothing about where its children are. */
  excludes(element: Element, box: Box): boolean {
    if (!heightOf(box) || this.pinned.has(element)) return false;
    const below = box.top >= this.bottom;
    const above = box.bottom <= this.top && box.top + element.scrollHeight <= this.top;
    this.skippedBelow ||= below;
    this.skippedAbove ||= above;
    if (above || below) this.skips++;
    return above || below;
  }

  /** The children of a long list, less its far ends. Undefined for any other element. */
  nearChildren(element: Element): Iterable<Node> | undefined {
    const holder = shadowOf(element) ?? element;
    const range =
      holder.childElementCount >= LONG_LIST && element.localName !== "slot" && this.rangeIn(holder.children);
    return range ? this.childrenIn(holder, range) : undefined;
  }

  private *childrenIn(holder: ParentNode, [from, to]: [from: number, to: number]): Generator<Node> {
    const items = holder.children;
    if (from > 0 || to < items.length) this.skips++;
    this.skippedAbove ||= from > 0;
    this.skippedBelow ||= to < items.length;
    const floating = new Set([...this.pinned].filter((pinned) => pinned.parentNode === holder));
    const end = items[to];
    for (let node = from ? (items[from] as Node) : holder.firstChild; node && node !== end; node = node.nextSibling) {
      if (isElement(node)) floating.delete(node);
      yield node;
    }
    yield* floating;
  }

  private rangeIn(items: HTMLCollection): [from: number, to: number] | undefined {
    const tops = Array.from({ length: ORDER_SAMPLES }, (_, sample) =>
      topAt(items, Math.floor((sample * items.length) / ORDER_SAMPLES)),
    );
    if (!tops.every((top, sample) => top >= (tops[sample - 1] ?? top))) return undefined;
    const [from, to] = [firstFrom(items, this.top), firstFrom(items, this.bottom)];
    return from === undefined || to === undefined ? undefined : [Math.max(0, from - SLACK), to + SLACK];
  }
}

/** The top of the first item from this index on that has a box; NaN if there is none nearby. */
function topAt(items: HTMLCollection, index: number): number {
  for (let at = index; at < index + SLACK; at++) {
    const box = items[at]?.getBoundingClientRect();
    if (!box) return Number.POSITIVE_INFINITY;
    if (box.height) return box.top;
  }
  return Number.NaN;
}

/** The index of the first item that starts at or below `y`, unless too many are hidden to tell. */
function firstFrom(items: HTMLCollection, y: number): number | undefined {
  let hidden = false;
  const first = firstIndex(items.length, (index) => {
    const top = topAt(items, index);
    hidden ||= Number.isNaN(top);
    return top >= y;
  });
  return hidden ? undefined : first;
}
