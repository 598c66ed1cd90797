import { areaOf } from "../../shared/geometry";
import { closest } from "../dom";
import { allFrames, frameIdOf } from "../frames";
import { type Axis, mainScroller, rangeOf, scrolls, shownArea } from "../model/scrolling";
import { viewport, walk } from "../model/walk";
import { noteScroll } from "../watch/changes";
import { expectScroll } from "../watch/quiet";
import { elementOf } from "./handles";

export type Scrolled =
  | { dx: number; dy: number; position: number; range: number }
  /** Nothing here scrolls natively. A large frame might. */
  | { frameId: number | undefined };

/** With no distance, it scrolls down by most of a screen. */
export function scroll(handle: string | undefined, dx: number | undefined, dy: number | undefined): Scrolled {
  const axis: Axis = dx && !dy ? "x" : "y";
  const page = document.scrollingElement;
  const box = handle
    ? (closest(elementOf(handle), (at) => scrolls(at, axis)) ?? (page && scrolls(page, axis) ? page : undefined))
    : mainScroller(walk().scrollers, axis);
  if (!box) {
    const [largest] = handle
      ? []
      : allFrames()
          .filter((frame) => shownArea(frame) > 0.2 * areaOf(viewport()))
          .sort((a, b) => shownArea(b) - shownArea(a));
    return { frameId: largest && frameIdOf(largest) };
  }
  const { scrollLeft, scrollTop } = box;
  const screen = Math.round(0.8 * Math.min(box.clientHeight, innerHeight));
  box.scrollBy({ left: dx ?? 0, top: dy ?? (dx === undefined ? screen : 0), behavior: "instant" });
  const moved = { dx: Math.round(box.scrollLeft - scrollLeft), dy: Math.round(box.scrollTop - scrollTop) };
  if (moved.dx || moved.dy) {
    noteScroll();
    expectScroll();
  }
  return { ...moved, position: Math.round(axis === "y" ? box.scrollTop : box.scrollLeft), range: rangeOf(box, axis) };
}
