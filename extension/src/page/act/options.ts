// The parts of a custom dropdown, known by their behaviour and roles alone.
import { fold, squash } from "../../shared/text";
import { labelsOf } from "../aria/name";
import { roleOf } from "../aria/role";
import { checkedOf, selectedOf } from "../aria/state";
import { closest, contains, isRendered, parentOf } from "../dom";
import { declaredKind, isOptionList, isToggle } from "../model/controls";
import { captionOf } from "../model/label";
import { surfaceOf } from "../model/surface";
import { visitsIn, walk } from "../model/walk";
import { CELL } from "../naming/place";
import { textOf } from "../read/text";
import { judgingOnce } from "../sight/visibility";
import { descendants } from "./locate";

const OPTION_ROLE = /^(option|menuitem|menuitemradio|menuitemcheckbox|treeitem|radio)$/;
const TICKED_CLASS = /(^|[\s_-])checked($|\s)/;
const HIGHLIGHTED_CLASS = /(^|[\s_-])(selected|chosen)($|\s)/;

export const shownElements = (): Element[] =>
  visitsIn(walk().root).flatMap(({ seen, rect, element }) => (seen.exposed && rect.bottom > rect.top ? [element] : []));

/** The largest box around the control that holds no other field. The next cell of a row is no part of it. */
export function widgetOf(control: Element): Element {
  let widget = control;
  for (let up = parentOf(widget), level = 0; up && up !== document.body && level < 5; up = parentOf(up), level++) {
    if (widget.matches(CELL)) break;
    const others = descendants(up).filter(
      (each) => !contains(widget, each) && /fill|select/.test(declaredKind(each) ?? "") && surfaceOf(each),
    );
    if (others.length || up.getBoundingClientRect().height > control.getBoundingClientRect().height + 90) break;
    widget = up;
  }
  return widget;
}

export const isOpenList = (control: Element): boolean =>
  isOptionList(control) && descendants(control).some((each) => OPTION_ROLE.test(roleOf(each)) && isRendered(each));

export const isOption = (element: Element): boolean =>
  OPTION_ROLE.test(roleOf(element)) && surfaceOf(element) !== undefined;

/** All that is in the lists, however long they are. */
export const contentOf = (lists: Element[]): Element[] =>
  lists.flatMap((list) => descendants(list, Number.POSITIVE_INFINITY));

export const optionsIn = (lists: Element[]): Element[] => judgingOnce(() => contentOf(lists).filter(isOption));

/** The list item that a piece of an option's text lies in. */
export function itemAround(bearer: Element, popup: Set<Element>): Element {
  const link = closest(bearer, (at) => declaredKind(at) === "click");
  if (link && popup.has(link)) return link;
  const isBlock = (at: Element) => !/^inline/.test(getComputedStyle(at).display);
  return closest(bearer, (at) => isBlock(at) || declaredKind(at) !== undefined || !parentOf(at)) ?? bearer;
}

export const labelOfOption = (option: Element): string =>
  captionOf(option) || squash(option.getAttribute("aria-label") ?? labelsOf(option)[0]?.textContent ?? "");

export function valuesOf(option: Element): (string | null)[] {
  const root = option.getRootNode();
  const ofHost = root instanceof ShadowRoot ? root.host.getAttribute("value") : null;
  return [option.getAttribute("data-value"), option.getAttribute("value"), ofHost];
}

/** Whether the option says that it is chosen. In a single-choice list, aria-selected may be a mere highlight. */
export function isTicked(option: Element): boolean {
  const box = [...option.querySelectorAll("input")].find(isToggle);
  if (box) return box.checked;
  const multiple = closest(option, (at) => at.ariaMultiSelectable === "true") !== null;
  return (
    checkedOf(option) === true ||
    (multiple && selectedOf(option) === true) ||
    TICKED_CLASS.test(option.getAttribute("class") ?? "")
  );
}

export const isRadio = (option: Element): boolean =>
  /radio$/.test(roleOf(option)) || option.querySelector("input[type=radio]") !== null;

export const isHighlighted = (option: Element, control: Element): boolean =>
  (contains(control, option) && selectedOf(option) === true) ||
  HIGHLIGHTED_CLASS.test(option.getAttribute("class") ?? "");

/** An option's own name, without the description that may follow it. */
export function titleOf(option: Element): string {
  const lines = textOf(option).split("\n").map(squash).filter(Boolean);
  if (lines.length > 1) return lines[0] as string;
  const parts = descendants(option);
  // The stressed part of a search result is no name of its own.
  const stressed = parts.some(
    (each) => /^(mark|b|strong|em)$/.test(each.localName) || /highlight|match/.test(each.getAttribute("class") ?? ""),
  );
  return (stressed ? undefined : parts.map((each) => captionOf(each)).find(Boolean)) ?? labelOfOption(option);
}

/** The hidden select that a widget keeps in step with. */
export function backingSelect(widget: Element): HTMLSelectElement | undefined {
  const selects = [widget.previousElementSibling, ...descendants(widget)]
    .filter((each) => each instanceof HTMLSelectElement)
    .filter((select) => !surfaceOf(select));
  return selects.length === 1 ? selects[0] : undefined;
}

/** The folded texts by which a part of the widget could be showing a choice. */
export function textsShownBy(part: Element): string[] {
  const own = fold([...part.childNodes].map((node) => (node instanceof Text ? node.data : "")).join(""));
  if (!own || !isRendered(part) || part instanceof HTMLLabelElement) return [];
  return [own, ...own.split(/[,:] ?/), fold(captionOf(part))];
}
