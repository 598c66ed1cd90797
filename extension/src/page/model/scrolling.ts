// What scrolls, and which scrolling lists draw only some of their rows.

import { areaOf, centreOf, intersect } from "../../shared/geometry";
import { closest, isRendered } from "../dom";
import { scrollRangeOf, viewport } from "../sight/screen";
import { elementAt } from "./hit";

const MOST_RANGES = 5;

export type Axis = "x" | "y";

export const rangeOf = (box: Element, axis: Axis): number => scrollRangeOf(box)[axis];

export const overflowOf = (box: Element, axis: Axis): string =>
  getComputedStyle(box)[axis === "y" ? "overflowY" : "overflowX"];

export function scrolls(box: Element, axis: Axis): boolean {
  if (rangeOf(box, axis) <= 1) return false;
  if (box !== document.scrollingElement)
    return box !== document.documentElement && /auto|scroll/.test(overflowOf(box, axis));
  const root = overflowOf(document.documentElement, axis);
  return !/hidden|clip/.test(root === "visible" && document.body ? overflowOf(document.body, axis) : root);
}

export const shownArea = (box: Element): number => areaOf(intersect(box.getBoundingClientRect(), viewport()));

/** What a person's wheel would move: an open dialog's box, else the page, else its largest scrolling box. */
export function mainScroller(scrollers: Element[], axis: Axis): Element | undefined {
  const boxes = scrollers
    .filter((box) => scrolls(box, axis) && shownArea(box) > 0)
    .sort((a, b) => shownArea(b) - shownArea(a));
  const page = document.scrollingElement;
  if (!boxes.length) return page && scrolls(page, axis) ? page : undefined;
  const middle = elementAt(centreOf(viewport()));
  const dialog = middle && closest(middle, (at) => at.matches("dialog,[role=dialog],[aria-modal=true]"));
  const ofDialog =
    dialog && boxes.find((box) => dialog.contains(box) || (box !== document.body && box.contains(dialog)));
  if (ofDialog) return ofDialog;
  // A page that gives by a few pixels of margin is not what really scrolls.
  return page && scrolls(page, axis) && rangeOf(page, axis) > 60 ? page : boxes[0];
}

/** A line such as `rows 1-23 of 5000` for each list that draws only a part of itself. */
export function virtualLists(scrollers: Element[], declaredLists: Element[]): string[] {
  const lines: string[] = [];
  const told: Element[] = [];
  for (const list of declaredLists) {
    const line = declaredExtent(list);
    if (!line) continue;
    lines.push(line);
    told.push(list);
  }
  for (const box of scrollers) {
    const line = told.some((list) => list.contains(box) || box.contains(list)) ? undefined : measuredExtent(box);
    if (line) lines.push(line);
  }
  return lines;
}

/** Such as `1-14 and 5001`. */
export function rangesOf(numbers: number[]): string {
  const ranges: [from: number, to: number][] = [];
  for (const number of numbers.toSorted((a, b) => a - b)) {
    const last = ranges.at(-1);
    if (last?.[1] === number - 1) last[1] = number;
    else ranges.push([number, number]);
  }
  const written = ranges.map(([from, to]) => (from === to && ranges.length > 1 ? `${from}` : `${from}-${to}`));
  return written.slice(0, MOST_RANGES).join(" and ") + (written.length > MOST_RANGES ? " and others" : "");
}

function declaredExtent(list: Element): string | undefined {
  const grid = list.hasAttribute("aria-rowcount");
  const rows = [...list.querySelectorAll(grid ? "[aria-rowindex]" : "[aria-posinset]")]
    .slice(0, 3000)
    .filter(isRendered);
  const indexOf = (row: Element) => Number(row.getAttribute(grid ? "aria-rowindex" : "aria-posinset"));
  const isHeader = (row: Element) =>
    row.querySelector("[role=columnheader],th:not([scope=row])") !== null || /header/.test(row.className);
  const headers = new Set(grid ? rows.filter(isHeader).map(indexOf) : []);
  const indexes = rows
    .map(indexOf)
    .filter((index) => !headers.has(index))
    .map((index) => index - headers.size);
  const total =
    Number(grid ? list.getAttribute("aria-rowcount") : rows[0]?.getAttribute("aria-setsize")) - headers.size;
  if (!indexes.length || rows.length === 3000 || !(total > new Set(indexes).size)) return undefined;
  return `rows ${rangesOf([...new Set(indexes)])} of ${total}`;
}

/** A box whose like rows fill only a small part of its scrolling height. */
function measuredExtent(box: Element): string | undefined {
  if (box.scrollHeight < 3 * box.clientHeight) return undefined;
  let list = box;
  for (let level = 0; level < 4 && list.childElementCount < 4; level++) {
    const fullest = [...list.children].sort((a, b) => b.childElementCount - a.childElementCount)[0];
    if (!fullest) return undefined;
    list = fullest;
  }
  if (list.childElementCount > 300) return undefined;
  const rects = [...list.children]
    .filter((row) => row.textContent?.trim())
    .map((row) => row.getBoundingClientRect())
    .filter((rect) => rect.height > 0);
  if (rects.length < 4) return undefined;
  const top = Math.min(...rects.map((rect) => rect.top));
  const span = Math.max(...rects.map((rect) => rect.bottom)) - top;
  if (span > box.scrollHeight / 2 || span < box.clientHeight * 0.8) return undefined;
  if ((box.textContent?.length ?? 0) > 1.5 * (list.textContent?.length ?? 0)) return undefined;
  const step = span / rects.length;
  const first = Math.round((top - box.getBoundingClientRect().top + box.scrollTop) / step) + 1;
  return `rows ${first}-${first + rects.length - 1} of ${Math.round(box.scrollHeight / step)}`;
}
