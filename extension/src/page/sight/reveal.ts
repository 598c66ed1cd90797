// Scrolls one point into view. The browser's own way centres whole boxes, is blind to edges that do not scroll, and
// does nothing for a fixed box in a frame.
import { boundsOf, grown, isEmpty, type Point, pointInward, pointOutward } from "../../shared/geometry";
import { common, middleOf, swept } from "./region";
import type { Seen } from "./visibility";

/** Scrolls the boxes around an element until a point of it shows. Returns where the point then is. */
export function reveal(seen: Seen, point: Point): Point {
  let { x, y } = point;
  for (let scroller = seen.scroller; scroller; scroller = scroller.outer) {
    const { box, opening, travel, placement } = scroller;
    const from = pointInward({ x, y }, placement);
    const spot = grown(boundsOf([from]), 1);
    const back = travel.map((by) => ({ x: -by.x, y: -by.y }));
    const places = common(opening, swept(spot, back));
    if (isEmpty(places)) continue;
    const to = middleOf(places);
    const { scrollLeft, scrollTop } = box;
    box.scrollBy({ left: from.x - to.x, top: from.y - to.y, behavior: "instant" });
    const moved = { x: from.x + scrollLeft - box.scrollLeft, y: from.y + scrollTop - box.scrollTop };
    ({ x, y } = pointOutward(moved, placement));
  }
  return { x, y };
}
