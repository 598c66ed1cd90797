// The hand of `select` on a custom dropdown, whose options are what shows up when it opens.

import { Failure } from "../../shared/failure";
import { fold, quote, squash } from "../../shared/text";
import { expandedOf, isDisabled, isReadOnly } from "../aria/state";
import { closest, contains, focusedElement, isRendered, namedBy, parentOf } from "../dom";
import { declaredKind, isField, isOptionList } from "../model/controls";
import { rangeOf, scrolls } from "../model/scrolling";
import { floats } from "../model/strays";
import { surfaceOf } from "../model/surface";
import { judgingOnce } from "../sight/visibility";
import { nextFrame } from "../watch/quiet";
import { noSuchOption } from "./choice";
import { blur } from "./focus";
import { holdAs } from "./handles";
import { descendants } from "./locate";
import {
  backingSelect,
  contentOf,
  isHighlighted,
  isOpenList,
  isOption,
  isRadio,
  isTicked,
  itemAround,
  labelOfOption,
  optionsIn,
  shownElements,
  textsShownBy,
  titleOf,
  valuesOf,
  widgetOf,
} from "./options";
import { Writing } from "./writing";

const OPENING_MS = 500;
const CLOSING_MS = 2000;
const MOST_LABELS = 20_000;

export type Pick = { option: string; label: string; chosen: boolean } | { filter?: string | undefined };

export interface Choice {
  label: string;
  /** Whether the list has it as a ticked option, which a click should undo. */
  ticked: boolean;
}

type Names = readonly (string | null)[];

const namesOf = (option: Element): Names => [titleOf(option), ...valuesOf(option)];

/** Elements that one template drew have the same shape, up to the box that they share. */
function shapeOf(part: Element, widget: Element): string {
  const steps: string[] = [];
  closest(part, (at) => at === widget || !steps.push(`${at.localName}.${at.classList[0] ?? ""}`));
  return steps.join();
}

/** A list that draws its own scrollbar hides its overflow. */
const isWindowOnRows = (box: Element): boolean =>
  scrolls(box, "y") || (getComputedStyle(box).overflowY === "hidden" && rangeOf(box, "y") > 20);

export class Dropdown extends Writing<{ name: string }> {
  private readonly control = this.target.element;
  /** The box that shows the choice. */
  private readonly widget = widgetOf(this.control);
  /** What the page showed before the list was opened. */
  private readonly shownBefore = new Set(shownElements());
  private readonly labelsSeen = new Set<string>();
  /** The other names of the ticked options, by label, as last seen: a filter or a scroll may have taken them away. */
  private readonly ticked = new Map<string, Names>();
  private options: Element[] = [];
  private picked: Element | undefined;
  /** Set once an option has been found, after which the widget may hold tags. */
  private pickedLabel: string | undefined;
  /** Whether the control said that it was open when its options were last read. */
  private saidOpen = false;

  override check(): boolean {
    return false;
  }

  /** Says whether the options show already. */
  arm(): { open: boolean } {
    const { control } = this;
    return { open: isOpenList(control) || (expandedOf(control) === true && this.optionsNow().length > 0) };
  }

  private newlyShown(): Element[] {
    return shownElements().filter((each) => !this.shownBefore.has(each));
  }

  private ownedLists(): Element[] {
    const { control, widget } = this;
    const owners = [control, ...descendants(control).slice(0, 20), focusedElement() ?? control].filter((each) =>
      contains(widget, each),
    );
    return owners.flatMap((owner) => ["aria-controls", "aria-owns"].flatMap((name) => namedBy(owner, name)));
  }

  /** Takes up the new options of a list that was drawn again, or they would pass for the widget's tags. */
  private followRedraw(): void {
    const { control, options, picked } = this;
    if (options.every((option) => option.isConnected)) return;
    const drawn = optionsIn(isOptionList(control) ? [control] : this.ownedLists());
    if (!drawn.length) return;
    this.options = drawn;
    if (picked && !picked.isConnected)
      this.picked = drawn.find((option) => labelOfOption(option) === this.pickedLabel) ?? picked;
  }

  private optionsNow(): Element[] {
    const owned = optionsIn([...this.ownedLists(), this.control]);
    return owned.length ? [...new Set(owned)] : judgingOnce(() => this.optionsInPopups());
  }

  private optionsInPopups(): Element[] {
    const inside = this.popups()
      .flatMap((popup) => [popup, ...contentOf([popup])])
      .filter(isRendered);
    if (inside.some(isOption)) return inside.filter(isOption);
    const bearers = inside.filter((each) =>
      [...each.childNodes].some((node) => node instanceof Text && /\S/.test(node.data)),
    );
    const popup = new Set(inside);
    return [...new Set(bearers.map((each) => itemAround(each, popup)))].filter(
      (each) => !contains(each, this.control) && surfaceOf(each),
    );
  }

  /** What showed up as the list opened. One that was open already may be known by a hidden copy for screen readers. */
  private popups(): Element[] {
    const { control } = this;
    const copies = expandedOf(control) ? this.ownedLists().filter((list) => isRendered(list) && !surfaceOf(list)) : [];
    const around = copies
      .flatMap((copy) => closest(copy, (at) => at.getBoundingClientRect().height > 2) ?? [])
      .filter((box) => !contains(box, control));
    if (around.length) return around;
    const fresh = new Set(this.newlyShown());
    const tops = [...fresh].filter(
      (each) => !fresh.has(parentOf(each) as Element) && each.getBoundingClientRect().height > 0,
    );
    // Where the click had the control drawn again, what was drawn along with it is no list.
    return control.isConnected ? tops : tops.filter((top) => floats(top) || optionsIn([top]).length);
  }

  private noteTicks(options: Element[]): void {
    for (const option of options) {
      if (isTicked(option) && !isRadio(option)) this.ticked.set(labelOfOption(option), namesOf(option));
      else if (this.ticked.size) this.ticked.delete(labelOfOption(option));
    }
  }

  /** A list may still be fading in, where settling cannot see it. */
  async awaitOptions(): Promise<void> {
    const isDue = () => !this.optionsNow().length && !this.filterField();
    for (const end = performance.now() + OPENING_MS; isDue() && performance.now() < end; ) await nextFrame();
  }

  /** The option that bears the value, or else the field, if any, in which typing filters the options. */
  pick(value: string): Pick {
    return judgingOnce(() => this.seek(value));
  }

  private seek(value: string): Pick {
    const { name } = this.args;
    this.options = this.optionsNow();
    this.picked = undefined;
    this.saidOpen = expandedOf(this.control) === true;
    this.noteTicks(this.options);
    const labels = this.options.map(labelOfOption);
    for (const label of labels) if (label && this.labelsSeen.size < MOST_LABELS) this.labelsSeen.add(label);
    const wanted = fold(value);
    const isTitled = (option: Element) => fold(titleOf(option)) === wanted;
    const tests: ((option: Element, index: number) => boolean)[] = [
      (_, index) => labels[index] === squash(value),
      (option) => valuesOf(option).includes(value),
      (_, index) => fold(labels[index] ?? "") === wanted,
      isTitled,
    ];
    const matches =
      tests
        .values()
        .map((test) => this.options.filter(test))
        .find((found) => found.length) ?? [];
    const [option] = matches;
    if (matches.length > 1 && new Set(matches.map((each) => `${labelOfOption(each)}\n${valuesOf(each)}`)).size > 1) {
      throw new Failure("ambiguous", `${name} has several options ${quote(value)}; click the one that you mean`);
    }
    if (!option) {
      const filter = this.filterField();
      return { filter: filter && holdAs("filter", filter, "the dropdown's filter") };
    }
    if (isDisabled(option) || /\bdisabled\b/.test(option.getAttribute("class") ?? "")) {
      throw new Failure("not_actionable", `the option ${quote(value)} of ${name} is disabled; choose another`);
    }
    this.picked = option;
    this.pickedLabel = labelOfOption(option);
    const label = isTitled(option) ? titleOf(option) : labelOfOption(option);
    return { option: holdAs("option", option, `the option ${quote(label)}`), label, chosen: isTicked(option) };
  }

  private filterField(): Element | undefined {
    const types = (each: Element | null): each is Element =>
      each !== null && isField(each) && !isReadOnly(each) && isRendered(each);
    const focused = focusedElement();
    if (types(focused) && (contains(this.widget, focused) || !this.shownBefore.has(focused))) return focused;
    return [this.control, ...descendants(this.control), ...this.newlyShown()].find(types);
  }

  /** Moves a list that draws only some of its options on by one screen, or to its start. Returns whether it moved. */
  async scrollList(to: "next" | "start"): Promise<boolean> {
    const last = this.options.at(-1);
    const box = last && closest(last, (at) => at !== document.scrollingElement && isWindowOnRows(at));
    if (!box || (box !== this.control && contains(box, this.control))) return false;
    const before = box.scrollTop;
    const step = Math.max(box.clientHeight * 0.9, last.getBoundingClientRect().top - box.getBoundingClientRect().top);
    box.scrollTo({ top: to === "start" ? 0 : before + step, behavior: "instant" });
    if (box.scrollTop === before) return false;
    await nextFrame();
    await nextFrame();
    return true;
  }

  refuse(value: string): never {
    throw noSuchOption(this.args.name, value, [...this.labelsSeen]);
  }

  /** A list that says it has closed may still be fading out, and a click to shut it would open it again. */
  async isOpen(): Promise<boolean> {
    if (this.saidOpen && expandedOf(this.control) !== true) {
      this.saidOpen = false;
      for (const end = performance.now() + CLOSING_MS; this.looksOpen() && performance.now() < end; ) await nextFrame();
    }
    return this.looksOpen();
  }

  private looksOpen(): boolean {
    this.followRedraw();
    return (
      !isOptionList(this.control) &&
      (judgingOnce(() => this.options.some((option) => option.isConnected && surfaceOf(option) !== undefined)) ||
        expandedOf(this.control) === true)
    );
  }

  private get isListShown(): boolean {
    return this.looksOpen() || isOptionList(this.control);
  }

  blur(): void {
    blur();
  }

  /** How the picked option marks itself now, if it is still there. */
  mark(): "ticked" | "highlighted" | undefined {
    this.followRedraw();
    const { picked } = this;
    if (!picked?.isConnected) return undefined;
    return isTicked(picked) ? "ticked" : isHighlighted(picked, this.control) ? "highlighted" : undefined;
  }

  /** Whether the open list marks this choice. One that is filtered or scrolled out of it is `absent`, or `was ticked`. */
  standingOf(label: string): "marked" | "unmarked" | "was ticked" | "absent" {
    this.options = this.optionsNow();
    this.noteTicks(this.options);
    const bears = (option: Element) => labelOfOption(option) === label || titleOf(option) === label;
    const options = judgingOnce(() => this.options.filter(bears));
    if (options.some((each) => isTicked(each) || isHighlighted(each, this.control))) return "marked";
    if (options.length) return "unmarked";
    return this.ticked.has(label) ? "was ticked" : "absent";
  }

  /** What is chosen besides these values. */
  otherChoices(values: string[]): Choice[] {
    const { ticked, widget } = this;
    const wanted = new Set(values.map(fold));
    const isOther = (label: string, names: Names = []) =>
      ![label, ...names].some((name) => name !== null && wanted.has(fold(name)));
    // The list may have been drawn again since the pick.
    const options = this.isListShown ? this.optionsNow() : [];
    this.noteTicks(options);
    const select = backingSelect(widget);
    if (select?.multiple) {
      return [...select.selectedOptions]
        .filter((option) => isOther(option.label, valuesOf(option)))
        .map((option) => ({ label: squash(option.label), ticked: ticked.has(squash(option.label)) }));
    }
    const listed = new Set(options);
    const parts = [widget, ...descendants(widget)].filter((each) => !closest(each, (at) => listed.has(at)));
    const shown = new Set(parts.flatMap(textsShownBy));
    // A list may leave out what is chosen, so that it shows only as a tag, drawn like those of the new choices.
    const bearers = parts.filter((each) => each !== widget && textsShownBy(each).length);
    const shapes = new Set(
      bearers.filter((each) => !isOther(labelOfOption(each))).map((each) => shapeOf(each, widget)),
    );
    const tags = [
      ...parts.filter((each) => each.hasAttribute("data-value") && isRendered(each)),
      ...bearers.filter((each) => shapes.has(shapeOf(each, widget)) && /[\p{L}\p{N}]/u.test(labelOfOption(each))),
    ];
    const found = new Map<string, Names>([
      ...[...this.labelsSeen].filter((label) => shown.has(fold(label))).map((label) => [label, []] as const),
      ...tags.map((tag) => [labelOfOption(tag), namesOf(tag)] as const),
      ...ticked,
    ]);
    return [...found]
      .filter(([label, names]) => label && isOther(label, names))
      .map(([label]) => ({ label, ticked: ticked.has(label) }));
  }

  /** Whether the widget, apart from its list, shows this choice. `typed` rules out text fields, where it proves nothing. */
  shows(label: string, typed: boolean): boolean {
    const { widget, picked } = this;
    const wanted = fold(label);
    const value = picked && valuesOf(picked).find(Boolean);
    const listed = this.isListShown;
    const inList = (each: Element) => listed && this.options.some((option) => contains(option, each));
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

  /** Text beside something that never behaved as a dropdown is no choice of it. */
  showsUnoffered(label: string): boolean {
    const { control, labelsSeen } = this;
    const isDropdown = labelsSeen.size > 0 || /select|fill/.test(declaredKind(control) ?? "");
    return isDropdown && this.shows(label, true);
  }

  /** What to click to open the list again: its text field if it has one, as its middle may by now hold a chosen tag. */
  opener(handle: string): string | undefined {
    const { control } = this;
    // A click on a list that is always shown would land on one of its options.
    if (isOpenList(control)) return undefined;
    if (this.pickedLabel === undefined) return handle;
    const field = descendants(control).find((each) => isField(each) && surfaceOf(each) === each);
    return holdAs("opener", field ?? control, this.args.name);
  }
}
