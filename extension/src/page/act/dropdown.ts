// Custom dropdowns, known by behaviour alone: their options are what shows up when they open.
import { Failure } from "../../shared/failure";
import { fold, quote, squash } from "../../shared/text";
import { roleOf } from "../aria/role";
import { checkedOf, expandedOf, isDisabled, isReadOnly, selectedOf } from "../aria/state";
import { closest, contains, focusedElement, isRendered, parentOf } from "../dom";
import { declaredKind, isField, isOptionList, isToggle } from "../model/controls";
import { captionOf } from "../model/label";
import { scrolls } from "../model/scrolling";
import { surfaceOf } from "../model/surface";
import { isVisit, type Visit, walk } from "../model/walk";
import { asInput } from "../watch/mutations";
import { noSuchOption } from "./choice";
import { heldBy, holdAs } from "./handles";
import { descendants } from "./locate";

const OPTION_ROLE = /^(option|menuitem|menuitemradio|menuitemcheckbox|treeitem|radio)$/;
const TICKED_CLASS = /(^|[\s_-])checked($|\s)/;
const HIGHLIGHTED_CLASS = /(^|[\s_-])(selected|chosen)($|\s)/;

interface Session {
  control: Element;
  name: string;
  /** The box that shows the choice. */
  widget: Element;
  /** What the page showed before the list was opened. */
  shownBefore: Set<Element>;
  labelsSeen: Set<string>;
  options: Element[];
  /** The ticked options by label, as last seen: a filter or a scroll may have taken them out of the list. */
  ticked: Map<string, Element>;
  picked?: Element | undefined;
  pickedLabel?: string;
  /** Set once an option has been found, after which the widget may hold tags. */
  used?: boolean;
}

let session: Session | undefined;

function current(): Session {
  if (!session) throw new Failure("stale_ref", "the page was replaced while choosing; look at it again");
  return session;
}

function shownElements(): Element[] {
  const found: Element[] = [];
  const gather = (visit: Visit): void => {
    if (!visit.hidden && visit.rect.bottom > visit.rect.top) found.push(visit.element);
    for (const item of visit.content) if (isVisit(item)) gather(item);
  };
  gather(walk().root);
  return found;
}

const newlyShown = ({ shownBefore }: Session): Element[] => shownElements().filter((each) => !shownBefore.has(each));

/** The largest box around the control that holds no other field. */
function widgetOf(control: Element): Element {
  let widget = control;
  for (let up = parentOf(widget), level = 0; up && up !== document.body && level < 5; up = parentOf(up), level++) {
    const others = descendants(up).filter(
      (each) => !contains(widget, each) && /fill|select/.test(declaredKind(each) ?? "") && surfaceOf(each),
    );
    if (others.length || up.getBoundingClientRect().height > control.getBoundingClientRect().height + 90) break;
    widget = up;
  }
  return widget;
}

const isOpenList = (control: Element): boolean =>
  isOptionList(control) && descendants(control).some((each) => OPTION_ROLE.test(roleOf(each)) && isRendered(each));

/** Starts choosing, and says whether the options show already. */
export function beginDropdown(handle: string, name: string): { open: boolean } {
  const { element } = heldBy(handle);
  session = {
    control: element,
    name,
    widget: widgetOf(element),
    shownBefore: new Set(shownElements()),
    labelsSeen: new Set(),
    options: [],
    ticked: new Map(),
  };
  return { open: isOpenList(element) || (expandedOf(element) === true && optionsNow().length > 0) };
}

function ownedLists({ control, widget }: Session): Element[] {
  const owners = [control, ...descendants(control).slice(0, 20), focusedElement() ?? control].filter((each) =>
    contains(widget, each),
  );
  return owners.flatMap((owner) => {
    const ids = `${owner.getAttribute("aria-controls") ?? ""} ${owner.getAttribute("aria-owns") ?? ""}`
      .split(/\s+/)
      .filter(Boolean);
    return ids.flatMap((id) => (owner.getRootNode() as Document | ShadowRoot).getElementById(id) ?? []);
  });
}

const isOption = (element: Element): boolean => OPTION_ROLE.test(roleOf(element)) && surfaceOf(element) !== undefined;

const optionsIn = (lists: Element[]): Element[] => lists.flatMap((list) => descendants(list)).filter(isOption);

/** Takes up the new options of a list that was drawn again, or they would pass for the widget's tags. */
function followRedraw(state: Session): void {
  const { control, options, picked } = state;
  if (options.every((option) => option.isConnected)) return;
  const drawn = optionsIn(isOptionList(control) ? [control] : ownedLists(state));
  if (!drawn.length) return;
  state.options = drawn;
  if (picked && !picked.isConnected)
    state.picked = drawn.find((option) => labelOfOption(option) === state.pickedLabel) ?? picked;
}

function optionsNow(): Element[] {
  const state = current();
  const owned = optionsIn([...ownedLists(state), state.control]);
  if (owned.length) return [...new Set(owned)];
  const fresh = newlyShown(state);
  const freshSet = new Set(fresh);
  const popups = fresh.filter(
    (each) => !freshSet.has(parentOf(each) as Element) && each.getBoundingClientRect().height > 0,
  );
  const inside = popups.flatMap((popup) => [popup, ...descendants(popup)]).filter(isRendered);
  if (inside.some(isOption)) return inside.filter(isOption);
  const bearers = inside.filter((each) =>
    [...each.childNodes].some((node) => node instanceof Text && /\S/.test(node.data)),
  );
  return [...new Set(bearers.map((each) => itemAround(each, inside)))].filter((each) => !contains(each, state.control));
}

/** The list item that a piece of an option's text lies in. */
function itemAround(bearer: Element, popup: Element[]): Element {
  const link = closest(bearer, (at) => declaredKind(at) === "click");
  if (link && popup.includes(link)) return link;
  let item = bearer;
  for (
    let up = parentOf(item);
    up && /^inline/.test(getComputedStyle(item).display) && !declaredKind(item);
    up = parentOf(item)
  )
    item = up;
  return item;
}

const labelOfOption = (option: Element): string =>
  captionOf(option) ||
  squash(option.getAttribute("aria-label") ?? (option as HTMLInputElement).labels?.[0]?.textContent ?? "");

const valuesOf = (option: Element): (string | null)[] => [
  option.getAttribute("data-value"),
  option.getAttribute("value"),
  (option.getRootNode() as ShadowRoot).host?.getAttribute("value") ?? null,
];

/** Whether the option says that it is chosen. In a single-choice list, aria-selected may be a mere highlight. */
function isTicked(option: Element): boolean {
  const box = [...option.querySelectorAll("input")].find(isToggle);
  if (box) return box.checked;
  const multiple = closest(option, (at) => at.ariaMultiSelectable === "true") !== null;
  return (
    checkedOf(option) === true ||
    (multiple && selectedOf(option) === true) ||
    TICKED_CLASS.test(option.getAttribute("class") ?? "")
  );
}

const isRadio = (option: Element): boolean =>
  /radio$/.test(roleOf(option)) || option.querySelector("input[type=radio]") !== null;

function isHighlighted(option: Element): boolean {
  const inControl = contains(current().control, option);
  return (inControl && selectedOf(option) === true) || HIGHLIGHTED_CLASS.test(option.getAttribute("class") ?? "");
}

/** An option's own name, without the description that may follow it. */
function titleOf(option: Element): string {
  // biome-ignore lint/performance/useDomNodeTextContent: the line breaks as drawn are what matters
  const lines = option instanceof HTMLElement ? option.innerText.split("\n").map(squash).filter(Boolean) : [];
  if (lines.length > 1) return lines[0] as string;
  const parts = descendants(option);
  // The stressed part of a search result is no name of its own.
  const stressed = parts.some(
    (each) => /^(mark|b|strong|em)$/.test(each.localName) || /highlight|match/.test(each.getAttribute("class") ?? ""),
  );
  return (stressed ? undefined : parts.map((each) => captionOf(each)).find(Boolean)) ?? labelOfOption(option);
}

function noteTicks({ ticked }: Session, options: Element[]): void {
  for (const option of options) {
    if (isTicked(option) && !isRadio(option)) ticked.set(labelOfOption(option), option);
    else if (ticked.size) ticked.delete(labelOfOption(option));
  }
}

export type Pick = { option: string; label: string; chosen: boolean } | { filter?: string | undefined };

/** The option that bears the value, or else the field, if any, in which typing filters the options. */
export function pickOption(value: string): Pick {
  const state = current();
  state.options = optionsNow();
  state.picked = undefined;
  noteTicks(state, state.options);
  const labels = state.options.map(labelOfOption);
  for (const label of labels) if (label && state.labelsSeen.size < 2000) state.labelsSeen.add(label);
  const wanted = fold(value);
  const isTitled = (option: Element) => fold(titleOf(option)) === wanted;
  const tests: ((option: Element, index: number) => boolean)[] = [
    (_, index) => labels[index] === squash(value),
    (option) => valuesOf(option).includes(value),
    (_, index) => fold(labels[index] ?? "") === wanted,
    isTitled,
  ];
  const matches = tests.map((test) => state.options.filter(test)).find((found) => found.length) ?? [];
  const [option] = matches;
  if (matches.length > 1 && new Set(matches.map((each) => `${labelOfOption(each)}\n${valuesOf(each)}`)).size > 1) {
    throw new Failure("ambiguous", `${state.name} has several options ${quote(value)}; click the one that you mean`);
  }
  if (!option) {
    const filter = filterField(state);
    return { filter: filter && holdAs("filter", filter, "the dropdown's filter") };
  }
  if (isDisabled(option) || /\bdisabled\b/.test(option.getAttribute("class") ?? "")) {
    throw new Failure("not_actionable", `the option ${quote(value)} of ${state.name} is disabled; choose another`);
  }
  state.picked = option;
  state.pickedLabel = labelOfOption(option);
  state.used = true;
  const label = isTitled(option) ? titleOf(option) : labelOfOption(option);
  return { option: holdAs("option", option, `the option ${quote(label)}`), label, chosen: isTicked(option) };
}

function filterField(state: Session): Element | undefined {
  const types = (each: Element | null): each is Element =>
    each !== null && isField(each) && !isReadOnly(each) && isRendered(each);
  const focused = focusedElement();
  if (types(focused) && (contains(state.widget, focused) || !state.shownBefore.has(focused))) return focused;
  return [state.control, ...descendants(state.control), ...newlyShown(state)].find(types);
}

/** Moves a list that draws only some of its options on by one screen. Returns whether it moved. */
export function scrollOptions(): boolean {
  const last = current().options.at(-1);
  const box = last && closest(last, (at) => at !== document.scrollingElement && scrolls(at, "y"));
  const { control } = current();
  if (!box || (box !== control && contains(box, control))) return false;
  const before = box.scrollTop;
  box.scrollBy({
    top: Math.max(box.clientHeight * 0.9, last.getBoundingClientRect().top - box.getBoundingClientRect().top),
    behavior: "instant",
  });
  return box.scrollTop !== before;
}

export function refuseOption(value: string): never {
  throw noSuchOption(current().name, value, [...current().labelsSeen]);
}

export function isDropdownOpen(): boolean {
  const state = current();
  followRedraw(state);
  return (
    !isOptionList(state.control) &&
    (state.options.some((option) => option.isConnected && surfaceOf(option) !== undefined) ||
      expandedOf(state.control) === true)
  );
}

const isListShown = ({ control }: Session): boolean => isDropdownOpen() || isOptionList(control);

export function blurDropdown(): void {
  asInput(() => (focusedElement() as HTMLElement | null)?.blur?.());
}

export interface Choice {
  label: string;
  /** Whether the list has it as a ticked option, which a click should undo. */
  ticked: boolean;
}

/** How the picked option marks itself now, if it is still there. */
export function optionMark(): "ticked" | "highlighted" | undefined {
  const state = current();
  followRedraw(state);
  const { picked } = state;
  if (!picked?.isConnected) return undefined;
  return isTicked(picked) ? "ticked" : isHighlighted(picked) ? "highlighted" : undefined;
}

/** Whether the open list marks this choice. One that is filtered or scrolled out of it is `absent`, or `was ticked`. */
export function standingOf(label: string): "marked" | "unmarked" | "was ticked" | "absent" {
  const state = current();
  state.options = optionsNow();
  noteTicks(state, state.options);
  const bears = (option: Element) => labelOfOption(option) === label || titleOf(option) === label;
  const options = state.options.filter(bears);
  if (options.length) return options.some((each) => isTicked(each) || isHighlighted(each)) ? "marked" : "unmarked";
  return state.ticked.has(label) ? "was ticked" : "absent";
}

/** The hidden select that a widget keeps in step with. */
function backingSelect({ widget }: Session): HTMLSelectElement | undefined {
  const selects = [widget.previousElementSibling, ...descendants(widget)]
    .filter((each) => each instanceof HTMLSelectElement)
    .filter((select) => !surfaceOf(select));
  return selects.length === 1 ? selects[0] : undefined;
}

/** What is chosen besides these values. */
export function otherChoices(values: string[]): Choice[] {
  const state = current();
  const { ticked } = state;
  const wanted = new Set(values.map(fold));
  const isOther = (label: string, element?: Element) =>
    ![label, ...(element ? [titleOf(element), ...valuesOf(element)] : [])].some(
      (name) => name !== null && wanted.has(fold(name)),
    );
  // The list may have been drawn again since the pick.
  const options = isListShown(state) ? optionsNow() : [];
  noteTicks(state, options);
  const select = backingSelect(state);
  if (select?.multiple) {
    return [...select.selectedOptions]
      .filter((option) => isOther(option.label, option))
      .map((option) => ({ label: squash(option.label), ticked: ticked.has(squash(option.label)) }));
  }
  const parts = [state.widget, ...descendants(state.widget)].filter(
    (each) => !options.some((option) => contains(option, each)),
  );
  const shown = new Set(parts.flatMap(textsShownBy));
  // A list may leave out what is chosen, so that it shows only as a tag.
  const tags = parts.filter((each) => each.hasAttribute("data-value") && isRendered(each));
  const found = new Map<string, Element | undefined>([
    ...[...state.labelsSeen].filter((label) => shown.has(fold(label))).map((label) => [label, undefined] as const),
    ...tags.map((tag) => [labelOfOption(tag), tag] as const),
    ...ticked,
  ]);
  return [...found]
    .filter(([label, element]) => label && isOther(label, element))
    .map(([label]) => ({ label, ticked: ticked.has(label) }));
}

/** The folded texts by which a part of the widget could be showing a choice. */
function textsShownBy(part: Element): string[] {
  const own = fold([...part.childNodes].map((node) => (node instanceof Text ? node.data : "")).join(""));
  if (!own || !isRendered(part) || part instanceof HTMLLabelElement) return [];
  return [own, ...own.split(/[,:] ?/), fold(captionOf(part))];
}

/** Whether the widget, apart from its list, shows this choice. `typed` rules out text fields, where it proves nothing. */
export function showsChoice(label: string, typed: boolean): boolean {
  const state = current();
  const { widget, picked } = state;
  const wanted = fold(label);
  const value = picked && valuesOf(picked).find(Boolean);
  const listed = isListShown(state);
  const inList = (each: Element) => listed && state.options.some((option) => contains(option, each));
  return [widget, ...descendants(widget)].some((each) => {
    if (each instanceof HTMLSelectElement)
      return [...each.selectedOptions].some((option) => fold(option.label) === wanted);
    if (isField(each))
      return (
        !typed &&
        (fold(each.value).split(/, ?/).concat(fold(each.value)).includes(wanted) ||
          (Boolean(value) && each.value.split(",").includes(value as string)))
      );
    return textsShownBy(each).includes(wanted) && !inList(each);
  });
}

/** What to click to open the list again: its text field if it has one, as its middle may by now hold a chosen tag. */
export function dropdownOpener(handle: string): string | undefined {
  const { control, name, used } = current();
  // A click on a list that is always shown would land on one of its options.
  if (isOpenList(control)) return undefined;
  if (!used) return handle;
  return holdAs(
    "opener",
    descendants(control).find((each) => isField(each) && surfaceOf(each) === each) ?? control,
    name,
  );
}
