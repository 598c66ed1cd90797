// The scrolling that a wheel does.
import type { Point } from "../../shared/geometry";
import { ancestorsOf } from "../dom";
import { scrolls } from "../model/scrolling";
import { deliverNow } from "./deliver";

/** A hidden tab tells of a scroll only when it is next drawn, and lists draw their rows on that word. */
function announceScroll(box: Element): void {
  const whole = box === document.scrollingElement;
  if (document.hidden) deliverNow(whole ? document : box, new Event("scroll", { bubbles: whole }));
}

/** Scrolls the innermost box around the element that has room. Returns false if the frame around this one is to try. */
export function scrollChain(from: Element, by: Point): boolean {
  const page = document.scrollingElement;
  for (const box of new Set([...ancestorsOf(from), ...(page ? [page] : [])])) {
    const [left, top] = [scrolls(box, "x") ? by.x : 0, scrolls(box, "y") ? by.y : 0];
    if (!left && !top) continue;
    const before = [box.scrollLeft, box.scrollTop].join();
    box.scrollBy({ left, top, behavior: "instant" });
    if (before !== [box.scrollLeft, box.scrollTop].join()) {
      announceScroll(box);
      return true;
    }
    if (getComputedStyle(box)[top ? "overscrollBehaviorY" : "overscrollBehaviorX"] !== "auto") return true;
  }
  return false;
}
