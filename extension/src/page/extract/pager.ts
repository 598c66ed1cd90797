// The controls that turn a list's pages.

import { quote, squash } from "../../shared/text";
import { elementOf } from "../act/handles";
import { TABLES } from "../aria/role";
import { isDisabled } from "../aria/state";
import { contains, isRendered } from "../dom";
import { textOf } from "../read/text";
import { lastingSelector } from "../selectors/lasting";
import { type Line, rectOfLine } from "./source";

const CONTROL = "a[href],button,input,[role=button],[role=link],[onclick],[tabindex]";
const GOES_ON = /^((go to )?(the )?next( page)?|older\b.{0,12}|(load|show|view) more\b.{0,15}|more)?[\s›»→>]*$/i;
const NEAR_PX = 300;
const TALLY = /\d\s*(?:[-–—]|to)\s*\d[\d,.]*\s+of\s+(\d{1,3}(?:[,.]\d{3})+|\d+)/i;
const PAGE_OF = /\bpage\s+\d+\s*(?:of|\/)\s*(\d+)/i;
const CAPTION_LEVELS = 4;
const LONGEST_CAPTION = 300;

/** Many pagers mark their last step by style alone. */
function isOff(control: Element): boolean {
  const { pointerEvents, cursor } = getComputedStyle(control);
  const wrapper = control.parentElement?.childElementCount === 1 ? control.parentElement : undefined;
  const marked = [control, wrapper].some((each) => each?.classList.contains("disabled"));
  return isDisabled(control) || pointerEvents === "none" || cursor === "not-allowed" || marked;
}

export function pagerState(handle: string): { off: boolean; control: boolean } {
  const element = elementOf(handle);
  const control = element.closest(CONTROL) ?? element.querySelector(CONTROL);
  const isOwn = control !== null && control.textContent?.trim() === element.textContent?.trim();
  return { off: isOff(isOwn ? control : element), control: isOwn };
}

function controlsNear(root: Element, rows: Line[], selector: string, wanted: (control: Element) => boolean): Element[] {
  const { top, bottom } = root.getBoundingClientRect();
  const [first] = rows;
  const reach = { top: top - NEAR_PX / 2, bottom: Math.max(bottom, first ? rectOfLine(first).bottom : 0) + NEAR_PX };
  const inRows = new Set(rows.flatMap(({ parts }) => parts));
  const isInRow = (at: Element | null): boolean => at !== null && (inRows.has(at) || isInRow(at.parentElement));
  return [...(root.getRootNode() as ParentNode).querySelectorAll(selector)].filter((control) => {
    if (!wanted(control) || !isRendered(control) || isInRow(control)) return false;
    const box = control.getBoundingClientRect();
    return contains(root, control) || (box.bottom > reach.top && box.top < reach.bottom);
  });
}

const numberOn = (element: Element | null): number =>
  /^\s*\d{1,6}\s*$/.test(element?.textContent ?? "") ? Number(element?.textContent) : Number.NaN;

/** Whether a control stands in a run of numbers, as a pager's pages do. */
function isPageNumber(control: Element): boolean {
  const number = numberOn(control);
  if (!number) return false;
  let item = control;
  while (item.parentElement && numberOn(item.parentElement) === number) item = item.parentElement;
  return (
    numberOn(item.previousElementSibling) === number - 1 ||
    numberOn(item.nextElementSibling) === number + 1 ||
    // The page that shows may be a bare number among the links.
    (number === 2 && item.previousSibling?.textContent?.trim() === "1")
  );
}

/** The number that `pattern` finds in the nearest short text just before or after the list. */
function captioned(root: Element, pattern: RegExp): number {
  let at: Element | null = root;
  for (let level = 0; at && level < CAPTION_LEVELS; level++, at = at.parentElement) {
    const after = at.nextElementSibling;
    for (const beside of [after, after?.nextElementSibling, at.previousElementSibling]) {
      if (!beside || !isRendered(beside)) continue;
      // What lies beyond another table speaks of that one.
      if (beside.matches(TABLES) || beside.querySelector(TABLES)) return 0;
      const text = textOf(beside, { limit: LONGEST_CAPTION, skip: (each) => each.matches("a,button,select") });
      const found = text.length < LONGEST_CAPTION && pattern.exec(text)?.[1];
      if (found) return Number(found.replace(/\D/g, ""));
    }
  }
  return 0;
}

/** The total of a caption such as "1–10 of 43", or 0. */
export const talliedRows = (root: Element): number => captioned(root, TALLY);

/** A doubt about rows that were taken with no `next`, if the list seems to have another page. */
export function furtherPages(root: Element, rows: Line[]): string | undefined {
  const goesOn = (control: Element) =>
    control.matches("[rel~=next]") ||
    [control.textContent, control.ariaLabel, control.getAttribute("title")].some(
      (name) => name && name.length < 200 && squash(name) && GOES_ON.test(squash(name)),
    );
  const next = controlsNear(root, rows, CONTROL, goesOn).find((control) => !isOff(control));
  const selector = next && lastingSelector(next);
  const doubt = "it seems to have more pages; to take them, give next";
  if (selector) return `${doubt}: ${quote(selector)}`;
  if (next || captioned(root, PAGE_OF) > 1) return `${doubt}, a selector of the control that turns them`;
  if (!controlsNear(root, rows, CONTROL, isPageNumber).length) return undefined;
  return `${doubt}, a selector of the link or button whose number follows the current one`;
}

/** The number of the page that shows, if a pager marks it. */
export function currentPage(root: Element, rows: Line[]): number {
  const isNumber = (control: Element) => /^\s*\d+\s*$/.test(control.textContent ?? "");
  return Number(controlsNear(root, rows, "[aria-current=page],[aria-current=true]", isNumber)[0]?.textContent ?? 1);
}
