// Which controls are covered. A hit test costs in proportion to the whole page, so on a huge one
// it is spent only on the controls that something floats over, and on a few samples.
import { type Box, centreOf, intersect, overlaps } from "../../shared/geometry";
import { contains } from "../dom";
import { elementAt, type Reach, reachOf } from "./hit";
import type { Control } from "./survey";
import { isVisit, type Visit, type Walk } from "./walk";

const HUGE_PAGE_CONTROLS = 1000;

function floatingIn(visit: Visit, view: Box, found: Visit[] = []): Visit[] {
  if (visit.seen.position !== "static" && !visit.hidden && overlaps(visit.rect, view)) found.push(visit);
  for (const item of visit.content) if (isVisit(item)) floatingIn(item, view, found);
  return found;
}

/** Gives the function that tells how a control in view can be reached. */
export function reachTester(walked: Walk, inView: Control[], view: Box): (control: Control) => Reach {
  const test = (control: Control) => reachOf(control, control.seen, view);
  if (walked.unvisited < HUGE_PAGE_CONTROLS) return test;
  const floating = floatingIn(walked.root, view);
  const centre = ({ rect, clip }: Control) => centreOf(intersect(rect, intersect(view, clip)));
  const isClear = ({ rect, surface }: Control) =>
    !floating.some(
      (other) => overlaps(other.rect, rect) && !contains(other.element, surface) && !contains(surface, other.element),
    );
  const clear = inView.filter(isClear);
  // A veil drawn by a pseudo-element, or a modal's backdrop, is in no walk; the samples find it.
  const samples = [0.1, 0.5, 0.9].flatMap((at) => clear[Math.floor(at * clear.length)] ?? []);
  const isReached = (control: Control) => {
    const hit = elementAt(centre(control));
    return (hit !== null && contains(control.surface, hit)) || test(control).point !== undefined;
  };
  const trusted = new Set(samples.every(isReached) ? clear : []);
  return (control) => (trusted.has(control) ? { point: centre(control) } : test(control));
}
