// The boxes that scroll a list, and where they stood.

import { ancestorsOf } from "../dom";
import { type Axis, overflowOf, rangeOf, scrolls } from "../model/scrolling";

/** A box that gives by less than this has only a margin to spare. */
export const LEAST_RANGE = 24;
export const FAR = 1e9;

/** Innermost first. A box that hides its overflow counts only if none has a bar, as where a script draws its own. */
export function scrollersOf(row: Element, axis: Axis): Element[] {
  const page = document.scrollingElement;
  const around = [...ancestorsOf(row)].slice(1).filter((box) => box !== page && rangeOf(box, axis) > LEAST_RANGE);
  const barred = around.filter((box) => scrolls(box, axis));
  const hiding = around.filter((box) => overflowOf(box, axis) === "hidden");
  return [...(barred.length ? barred : hiding), ...(page && rangeOf(page, axis) > 0 ? [page] : [])];
}

/** The part of the viewport through which a box shows its content. */
export function viewOf(box: Element | undefined): DOMRect {
  const isPage = !box || box === document.scrollingElement;
  if (isPage) return new DOMRect(0, 0, innerWidth, innerHeight);
  const { left, top } = box.getBoundingClientRect();
  return new DOMRect(left, top, box.clientWidth, box.clientHeight);
}

export class Track {
  private readonly found = new Map<Element, { top: number; left: number }>();

  /** Returns whether the box moved. */
  move(box: Element | undefined, to: { top: number } | { left: number }): boolean {
    if (!box) return false;
    const from = { top: box.scrollTop, left: box.scrollLeft };
    if (!this.found.has(box)) this.found.set(box, from);
    box.scrollTo({ ...to, behavior: "instant" });
    return Math.abs(box.scrollTop - from.top) + Math.abs(box.scrollLeft - from.left) >= 1;
  }

  by(box: Element | undefined, distance: number): boolean {
    return this.move(box, { top: (box?.scrollTop ?? 0) + distance });
  }

  restore(): void {
    for (const [box, place] of this.found) box.scrollTo({ ...place, behavior: "instant" });
    this.found.clear();
  }
}
