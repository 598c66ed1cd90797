// Scrolls one point into view. The browser's own way centres whole boxes, is blind to edges that do not scroll, and
// does nothing for a fixed box in a frame or for the far end of a sticky one.
import { boundsOf, centreOf, grown, isEmpty, type Point, pointInward, pointOutward } from "../../shared/geometry";
import { paintedBox } from "./painted";
import { common, middleOf, swept } from "./region";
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

/** Scrolls until the element has moved back by `distance`, or the box ends. Returns how far it did move. */
function carry(element: Element, { box, placement }: Scroller, distance: Point): Point {
  const place = () => pointInward(centreOf(paintedBox(element)), placement);
  const start = place();
  let moved = { x: 0, y: 0 };
  for (let steps = 0, step = distance; steps < MOST_STEPS; steps++) {
    const last = scrollBy(box, step);
    const before = moved;
    moved = less(start, place());
    const wentAlong = steps === 0 && lengthOf(less(moved, last)) < 1;
    if (wentAlong || lengthOf(last) < 1) break;
    // A sticky box stays behind for a way that cannot be known before.
    const stayed = (axis: keyof Point) => last[axis] !== 0 && Math.abs(moved[axis] - before[axis]) < 0.5;
    const next = (axis: keyof Point) => (stayed(axis) ? 2 * last[axis] : distance[axis] - moved[axis]);
    step = { x: next("x"), y: next("y") };
  }
  return moved;
}

/** Scrolls the boxes around an element until a point of it shows. Returns where the point then is. */
export function reveal(seen: Seen, point: Point): Point {
  // These move the cutout alone, so they go first, while it lies where it was measured.
  for (const shutter of seen.shutters) {
    let middle = middleOf(shutter.cutout);
    for (const { box, placement } of shutter.scrollers) {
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
    at = pointOutward(less(from, carry(seen.element, scroller, less(from, middleOf(places)))), placement);
  }
  return at;
}
