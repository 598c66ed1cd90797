// Scrolls one point into view. The browser's own way centres whole boxes, is blind to edges that do not scroll, and
// does nothing for a fixed box in a frame or for the far end of a sticky one.
import { boundsOf, centreOf, grown, isEmpty, type Point, pointInward, pointOutward } from "../../shared/geometry";
import { paintedBox } from "./painted";
import { common, holdsPoint, middleOf, swept } from "./region";
import { movesOf, type Scroller } from "./room";
import type { Seen } from "./visibility";

const MOST_STEPS = 24;

const less = (a: Point, b: Point): Point => ({ x: a.x - b.x, y: a.y - b.y });
const lengthOf = ({ x, y }: Point): number => Math.hypot(x, y);

/** Returns how far the box did scroll. */
function scrollBy(box: Element, { x, y }: Point): Point {
  const before = { x: box.scrollLeft, y: box.scrollTop };
  box.scrollBy({ left: x, top: y, behavior: "instant" });
  return less({ x: box.scrollLeft, y: box.scrollTop }, before);
}

/** Scrolls a point of the element towards `to`, in the box's coordinates. Returns where the point then is. */
function carry(element: Element, { box, placement, opening }: Scroller, from: Point, to: Point): Point {
  const place = () => pointInward(centreOf(paintedBox(element)), placement);
  const [offset, { scrollLeft, scrollTop }] = [less(place(), from), box];
  let at = from;
  for (let steps = 0, step = less(from, to); steps < MOST_STEPS; steps++) {
    const [before, scrolled] = [at, scrollBy(box, step)];
    at = less(place(), offset);
    const wentAlong = steps === 0 && lengthOf(less(less(from, at), scrolled)) < 1;
    if (wentAlong || lengthOf(scrolled) < 1 || holdsPoint(opening, from)) break;
    // A sticky box stays behind for a way that cannot be known before.
    const stayed = (axis: keyof Point) => scrolled[axis] !== 0 && Math.abs(at[axis] - before[axis]) < 0.5;
    const next = (axis: keyof Point) => (stayed(axis) ? 2 * scrolled[axis] : at[axis] - to[axis]);
    step = { x: next("x"), y: next("y") };
  }
  if (lengthOf(less(from, at)) < 0.1) box.scrollTo({ left: scrollLeft, top: scrollTop, behavior: "instant" });
  return at;
}

/** Scrolls the boxes around an element until a point of it shows. Returns where the point then is. */
export function reveal(seen: Seen, point: Point): Point {
  // These move the cutout alone, so they go first, while it lies where it was measured.
  const aligned = new Set<Element>();
  for (const shutter of seen.shutters) {
    let middle = middleOf(shutter.cutout);
    for (const { box, placement } of shutter.scrollers.filter(({ box }) => !aligned.has(box))) {
      aligned.add(box);
      const from = pointInward(middle, placement);
      middle = pointOutward(less(from, scrollBy(box, less(from, pointInward(point, placement)))), placement);
    }
  }
  let at = point;
  for (let scroller = seen.scroller; scroller; scroller = scroller.outer) {
    const { opening, placement } = scroller;
    const from = pointInward(at, placement);
    const places = common(opening, swept(grown(boundsOf([from]), 1), movesOf(scroller)));
    if (isEmpty(places)) continue;
    at = pointOutward(carry(seen.element, scroller, from, middleOf(places)), placement);
  }
  return at;
}
