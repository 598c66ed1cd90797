// What the screen shows of the page. On a phone that may be a part of the viewport that the page measures by, as when
// something is too wide for it, and scrolling then moves that part as well.
import type { Box, Point } from "../../shared/geometry";

const panned = (): VisualViewport | null =>
  window === top && navigator.userAgent.includes("Android") ? visualViewport : null;

export function viewport(): Box {
  const part = panned();
  if (!part) return { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  const { offsetLeft: left, offsetTop: top } = part;
  return { left, top, right: left + Math.round(part.width), bottom: top + Math.round(part.height) };
}

export function scrollOf(box: Element | null): Point {
  const part = box === document.scrollingElement ? panned() : null;
  return part ? { x: part.pageLeft, y: part.pageTop } : { x: box?.scrollLeft ?? scrollX, y: box?.scrollTop ?? scrollY };
}

/** How far a box can scroll. */
export function scrollRangeOf(box: Element): Point {
  const { width, height } = (box === document.scrollingElement && panned()) || {
    width: box.clientWidth,
    height: box.clientHeight,
  };
  return { x: Math.round(box.scrollWidth - width), y: Math.round(box.scrollHeight - height) };
}

export const isPanned = (): boolean => panned() !== null;
