// What the browser does by itself when a mouse button goes down, and while it stays down.
import type { Point } from "../../shared/geometry";
import { underWay } from "../act/under-way";
import { ancestorsOf, closest, contains, focusedElement } from "../dom";
import { declaredKind } from "../model/controls";
import { asInput } from "../watch/mutations";
import { deliverNow } from "./deliver";
import { focusNear } from "./focus";
import { selectByPress } from "./press-selection";
import { noteDefaultAction } from "./scrutiny";

/** The size of a range's thumb, where the page has not styled it. */
const THUMB_PX = 20;
const ARROWS_PX = 16;

export interface Press {
  target: Element;
  at: Point;
  /** Which click of a series it is. */
  count: number;
  keys: EventModifierInit;
}

/** What follows the pointer until the button comes up. */
export interface Following {
  /** The element that keeps the pointer meanwhile. */
  holder?: Element;
  move?(to: Point): void;
  end?(): void;
}

const announce = (control: Element, type: "input" | "change"): void => {
  noteDefaultAction();
  deliverNow(control, new Event(type, { bubbles: true, composed: type === "input" }));
};

/** How far along a range the point lies, from 0 to 1. */
function shareAlong(range: HTMLInputElement, { x, y }: Point): number {
  const { left, top, width, height } = range.getBoundingClientRect();
  const { writingMode, direction } = getComputedStyle(range);
  const oriented = range.getAttribute("orient") === "vertical";
  const upright = oriented || writingMode !== "horizontal-tb";
  const styled = getComputedStyle(range, "::-moz-range-thumb")[upright ? "height" : "width"];
  const thumb = styled.endsWith("px") ? Number.parseFloat(styled) : THUMB_PX;
  const [offset, length] = upright ? [y - top, height] : [x - left, width];
  const share = Math.min(1, Math.max(0, (offset - thumb / 2) / Math.max(1, length - thumb)));
  return oriented || direction === "rtl" ? 1 - share : share;
}

function slide(range: HTMLInputElement, from: Point): Following {
  let start = range.value;
  // Firefox often fires this by itself at the release.
  const noteChange = () => {
    start = range.value;
  };
  range.addEventListener("change", noteChange);
  const bound = (text: string, fallback: number) =>
    Number.isFinite(Number.parseFloat(text)) ? Number(text) : fallback;
  const move = (to: Point) => {
    const [before, min, max] = [range.value, bound(range.min, 0), bound(range.max, 100)];
    range.value = String(min + shareAlong(range, to) * (max - min));
    if (range.value !== before) announce(range, "input");
  };
  move(from);
  const end = () => {
    range.removeEventListener("change", noteChange);
    if (range.value !== start) announce(range, "change");
  };
  return { holder: range, move, end };
}

/** Returns whether the press was on a number field's arrows. */
function spin(field: HTMLInputElement, { x, y }: Point): boolean {
  const { left, right, top, bottom } = field.getBoundingClientRect();
  const { appearance, direction, paddingInlineEnd, borderInlineEndWidth } = getComputedStyle(field);
  const edge = Number.parseFloat(paddingInlineEnd) + Number.parseFloat(borderInlineEndWidth);
  const depth = (direction === "rtl" ? x - left : right - x) - edge;
  if (appearance === "textfield" || field.readOnly || depth < 0 || depth > ARROWS_PX) return false;
  const before = field.value;
  const way = y < (top + bottom) / 2 ? 1 : -1;
  if (field.step === "any") field.value = String((field.valueAsNumber || 0) + way);
  else field.stepUp(way);
  if (field.value !== before) for (const type of ["input", "change"] as const) announce(field, type);
  return true;
}

/** In a list that is drawn in the page. */
function pick(list: HTMLSelectElement, option: HTMLOptionElement, { keys }: Press): Following {
  const options = [...list.options];
  const before = options.map(({ selected }) => selected).join();
  const anchor = list.multiple && keys.shiftKey && list.selectedIndex >= 0 ? list.selectedIndex : option.index;
  const [from, to] = [Math.min(anchor, option.index), Math.max(anchor, option.index)];
  if (list.multiple && (keys.ctrlKey || keys.metaKey)) option.selected = !option.selected;
  else for (const each of options) each.selected = each.index >= from && each.index <= to && !each.matches(":disabled");
  const end = () => {
    if (options.map(({ selected }) => selected).join() === before) return;
    announce(list, "input");
    announce(list, "change");
  };
  return { end };
}

export function moveFocusByPress(target: Element): void {
  const focused = focusedElement();
  const leavesField = focused !== null && declaredKind(focused) === "fill" && !contains(focused, target);
  asInput(() => focusNear(target), leavesField ? "blur" : "focus");
}

/** For the primary button. */
export function followPress(press: Press): Following | undefined {
  const { target, at } = press;
  if (target instanceof HTMLInputElement && target.type === "range") return slide(target, at);
  if (target instanceof HTMLInputElement && target.type === "number" && spin(target, at)) return undefined;
  // The browser's own player takes no imitated input.
  if (target instanceof HTMLMediaElement && target.controls) underWay()?.tell({ gesture: "player" });
  const list = closest(target, (each) => each instanceof HTMLSelectElement) as HTMLSelectElement | null;
  if (!list) return selectByPress(press);
  if (!list.multiple && list.size <= 1) underWay()?.tell({ listShut: true });
  return target instanceof HTMLOptionElement && !target.matches(":disabled") ? pick(list, target, press) : undefined;
}

function isOutside(layer: Element, target: Element, { x, y }: Point): boolean {
  // A press on a dialog's backdrop has the dialog as its target.
  const { left, top, right, bottom } = layer.getBoundingClientRect();
  if (layer === target) return x < left || x > right || y < top || y > bottom;
  const opens = (at: Element) =>
    Reflect.get(at, "popoverTargetElement") === layer || Reflect.get(at, "commandForElement") === layer;
  return !contains(layer, target) && !closest(target, opens);
}

/** Closes the popovers and dialogs that a click outside them closes. */
export function dismissAround(target: Element, at: Point): void {
  const roots = new Set(
    [target, focusedElement()]
      .flatMap((from) => (from ? [...ancestorsOf(from)] : []))
      .map((each) => each.getRootNode() as ParentNode),
  );
  const layers = [...roots].flatMap((root) => [
    ...root.querySelectorAll<HTMLElement>(":popover-open,dialog[open][closedby=any i]"),
  ]);
  // One that holds the pressed layer's opener is that layer's parent, and stays as well.
  const kept = layers.filter((layer) => !isOutside(layer, target, at));
  const holdsOpener = (layer: Element) =>
    kept.some(
      ({ id }) => id && layer.querySelector(`[popovertarget="${CSS.escape(id)}"],[commandfor="${CSS.escape(id)}"]`),
    );
  for (const layer of layers.reverse()) {
    if (kept.includes(layer) || holdsOpener(layer) || layer.popover === "manual") continue;
    asInput(() => {
      if (layer.matches(":popover-open")) layer.hidePopover();
      else if (layer instanceof HTMLDialogElement) layer.requestClose();
    }, "pointerup");
  }
}
