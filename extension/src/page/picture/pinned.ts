// What stays put while a picture's subject scrolls would show in every part of the picture, and hide what passes under it.
import { areaOf, type Box, centreOf, intersect, overlaps } from "../../shared/geometry";
import { contains } from "../dom";
import { elementAt } from "../model/hit";
import { isVisit, type Visit, walk } from "../model/walk";
import type { Seen } from "../sight/visibility";
import type { Overrides } from "./overrides";

const UNSEEN = { opacity: 0, pointerEvents: "none" };
const UNSTUCK = { position: "relative", inset: "auto" };

interface Scene {
  element: Element;
  whole: boolean;
  scrollers: Element[];
  /** The scrollers that the picture moves. */
  moved: Set<Element>;
  subject: Box;
  open: Box;
}

export function scrollersOf(seen: Seen): Element[] {
  const boxes: Element[] = [];
  for (let scroller = seen.scroller; scroller; scroller = scroller.outer) boxes.push(scroller.box);
  return boxes;
}

function isBackground({ element, seen, rect }: Visit, open: Box): boolean {
  const layer = Number(seen.style.zIndex) || 0;
  return layer < 0 || (!layer && areaOf(intersect(rect, open)) > 0.9 * areaOf(open) && !element.textContent?.trim());
}

function liesOnTop(element: Element, part: Box): boolean {
  const hit = elementAt(centreOf(part));
  return hit !== null && contains(element, hit);
}

/**
 * Puts sticky boxes in their own places, and hides fixed ones. In a picture of all that scrolls, each fixed one shows
 * once, at the head or at the foot. Returns the top of those at the foot.
 */
export function clearPinned({ element, whole, scrollers, moved, subject, open }: Scene, styles: Overrides) {
  const shown = intersect(subject, open);
  const atLeft = subject.left >= open.left - 1;
  const [atHead, atFoot] = [subject.top >= open.top - 1, subject.bottom <= open.bottom + 1];
  const [sticky, hidden]: [Visit[], Element[]] = [[], []];
  let foot: number | undefined;

  function sort(visit: Visit): void {
    const { seen, rect } = visit;
    const { position } = seen;
    const isApart = () => !contains(visit.element, element);
    if (position === "sticky" && isApart() && scrollers.includes(seen.scroller?.box as Element)) {
      if (moved.size || overlaps(rect, shown)) sticky.push(visit);
    } else if ((position === "fixed" || position === "absolute") && overlaps(rect, shown) && isApart()) {
      const own = scrollersOf(seen);
      const pinned = moved.size
        ? [...moved].some((box) => !own.includes(box))
        : position === "fixed" && !contains(element, visit.element) && liesOnTop(visit.element, intersect(rect, shown));
      if (pinned && isBackground(visit, open)) return;
      if (pinned) {
        const low = rect.top > centreOf(open).y;
        if (!(whole && atLeft && (low ? atFoot : atHead))) hidden.push(visit.element);
        else if (low) foot = Math.min(foot ?? rect.top, rect.top);
        return;
      }
    }
    for (const item of visit.content) if (isVisit(item)) sort(item);
  }

  sort(walk().root);
  for (const each of hidden) styles.set(each, UNSEEN);
  for (const { element: each, rect, seen } of sticky) {
    styles.set(each, UNSTUCK);
    const now = each.getBoundingClientRect();
    if (now.top !== rect.top || now.left !== rect.left) continue;
    // An `!important` rule may keep it stuck.
    const stuck =
      seen.style.position === "sticky" && Math.abs(rect.top - open.top - Number.parseFloat(seen.style.top)) < 1;
    if (stuck && !(whole && atHead) && !(contains(element, each) && atHead)) styles.set(each, UNSEEN);
    else styles.drop(each);
  }
  return foot;
}
