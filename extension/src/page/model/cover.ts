// Which controls are covered. A hit test costs in proportion to the whole page, so on a huge one
// it is spent only on the controls that something floats over, and on a few samples.
import { type Box, centreOf, intersect, overlaps } from "../../shared/geometry";
import { contains } from "../dom";
import { elementAt, type Reach, reachOf } from "./hit";
import type { Control } from "./survey";
import { type Visit, visitsIn, type Walk } from "./walk";

const HUGE_PAGE_CONTROLS = 1000;

const floatsIn = (visit: Visit, view: Box): boolean =>
  visit.seen.position !== "static" && visit.seen.exposed && overlaps(visit.rect, view);

/** Gives the function that tells how a control in view can be reached. */
export function reachTester(walked: Walk, inView: Control[], view: Box): (control: Control) => Reach {
  const test = (control: Control) => reachOf(control, control.seen, view);
  if (walked.unvisited < HUGE_PAGE_CONTROLS) return test;
  const floating = visitsIn(walked.root).filter((visit) => floatsIn(visit, view));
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
