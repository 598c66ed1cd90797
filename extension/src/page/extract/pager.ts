// The controls that turn a list's pages.
import { quote, squash } from "../../shared/text";
import { elementOf } from "../act/handles";
import { isDisabled } from "../aria/state";
import { contains, isRendered } from "../dom";
import { lastingSelector } from "../selectors/lasting";
import { type Line, rectOfLine } from "./source";

const CONTROL = "a[href],button,input,[role=button],[role=link],[onclick],[tabindex]";
const GOES_ON = /^((go to )?(the )?next( page)?|older\b.{0,12}|(load|show|view) more\b.{0,15}|more)?[\s›»→>]*$/i;
const NEAR_PX = 300;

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

/** A doubt about rows that were taken with no `next`, if the list seems to have another page. */
export function furtherPages(root: Element, rows: Line[]): string | undefined {
  const goesOn = (control: Element) =>
    control.matches("[rel~=next]") ||
    [control.textContent, control.ariaLabel, control.getAttribute("title")].some(
      (name) => name && name.length < 200 && squash(name) && GOES_ON.test(squash(name)),
    );
  const next = controlsNear(root, rows, CONTROL, goesOn).find((control) => !isOff(control));
  const selector = next && lastingSelector(next);
  return selector && `it seems to have more pages; to take them, give next: ${quote(selector)}`;
}

/** The number of the page that shows, if a pager marks it. */
export function currentPage(root: Element, rows: Line[]): number {
  const isNumber = (control: Element) => /^\s*\d+\s*$/.test(control.textContent ?? "");
  return Number(controlsNear(root, rows, "[aria-current=page],[aria-current=true]", isNumber)[0]?.textContent ?? 1);
}
