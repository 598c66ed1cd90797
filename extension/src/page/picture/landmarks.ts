// Tells whether what a picture already holds has moved since, as when a chart above it is drawn late.
import { type Box, heightOf, overlaps } from "../../shared/geometry";
import { isVisit, type Visit, walk } from "../model/walk";

const EACH_VIEW = 20;
const SLIGHT = 2;

export class Landmarks {
  /** How far down the subject each lay. */
  private readonly depths = new Map<Element, number>();
  private height: number | undefined;

  /** Only a subject whose height has changed is doubted: a virtual list moves its rows all the time. */
  haveMoved(subject: Box): boolean {
    if (Math.abs(heightOf(subject) - (this.height ?? heightOf(subject))) <= SLIGHT) return false;
    return [...this.depths].some(
      ([element, depth]) =>
        element.checkVisibility() && Math.abs(element.getBoundingClientRect().top - subject.top - depth) > SLIGHT,
    );
  }

  /** Notes the last things that show of the subject, which lies in `holder`. */
  note(holder: Element, subject: Box, shown: Box): void {
    this.height = heightOf(subject);
    const leavesOf = (visit: Visit, inside: boolean): Visit[] => {
      if (inside && visit.seen.position !== "static" && visit.seen.position !== "relative") return [];
      const inner = visit.content.filter(isVisit);
      if (!inner.length) return inside && overlaps(visit.rect, shown) ? [visit] : [];
      return inner.flatMap((each) => leavesOf(each, inside || visit.element === holder));
    };
    for (const { element, rect } of leavesOf(walk().root, false).slice(-EACH_VIEW))
      this.depths.set(element, rect.top - subject.top);
  }
}
