// How far each box was scrolled in a run's last screenshot. Offsets are compared, because scroll
// events come late and do not leave shadow roots.
import { setNewest } from "../../shared/bounded";
import type { Point } from "../../shared/geometry";
import { closest, shadowOf } from "../dom";
import { elementAt } from "../model/hit";

const MOST_RUNS = 32;
const UNSCROLLED = "0,0";

/** Each run's, until its next screenshot. */
const marksByRun = new Map<string, WeakMap<Element, string>>();

const offsetOf = (box: Element): string => `${box.scrollLeft},${box.scrollTop}`;

export function markScrolls(run: string): void {
  const marks = new WeakMap<Element, string>();
  const roots: ParentNode[] = [document];
  for (const root of roots) {
    for (const element of root.querySelectorAll("*")) {
      const offset = offsetOf(element);
      if (offset !== UNSCROLLED) marks.set(element, offset);
      const shadow = shadowOf(element);
      if (shadow) roots.push(shadow);
    }
  }
  setNewest(marksByRun, run, marks, MOST_RUNS);
}

/** Whether a box under the point has scrolled since, or this document was not there to be marked. */
export function hasScrolledAt(run: string, point: Point): boolean {
  const marks = marksByRun.get(run);
  if (!marks) return true;
  const hit = elementAt(point);
  return hit !== null && closest(hit, (box) => offsetOf(box) !== (marks.get(box) ?? UNSCROLLED)) !== null;
}
