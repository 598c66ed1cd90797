// What the browser does with a key that the page has left alone.
import { heldKeys, type Key } from "../../shared/keys";
import { BUTTON, submitFrom } from "../act/submit";
import { closest, contains, isRendered } from "../dom";
import { elementAt } from "../model/hit";
import { scrolls } from "../model/scrolling";
import { Scan } from "../selectors/scan";
import { asInput } from "../watch/mutations";
import { motionOf } from "./caret";
import { chooseInList, radioBeside, slideRange, stepNumber } from "./control-keys";
import { activate, deliver } from "./deliver";
import { editBy, isTextField, writableAt } from "./editing";
import { commit, moveFocus, startingPoint } from "./focus";
import { noteDefaultAction } from "./scrutiny";
import { scrollChain } from "./wheel";

const TOGGLE = "input:is([type=checkbox],[type=radio])";
const DATE = "input:is([type=date],[type=time],[type=datetime-local])";
const PLAYER = ":is(audio,video)[controls]";
const EDITING_KEY = /^(Arrow.*|Page.*|Home|End|Backspace|Delete)$/;
const LINE_PX = 57;
const PAGE_SHARE = 0.9;

/** What the browser would have done with a key, where that is not imitated. `shortcut` is for any that its window takes. */
export type Unimitated = "clipboard" | "list" | "suggestions" | "date" | "player" | "editing" | "shortcut";

export interface Pressed {
  key: Key;
  /** What it means to an editor. */
  command: string | undefined;
  shortcut: boolean;
}

/** What the page does meanwhile is its answer to the key. */
export const byKey = <T>(work: () => T): T => asInput(work, "keydown");

/** Space clicks as it comes up. */
export const clicksOnRelease = (target: Element, { key }: Key): boolean =>
  key === " " && target.matches(`${BUTTON}, ${TOGGLE}`);

export const clickBy = (target: Element, key: Key): Promise<unknown> => activate(target, heldKeys(key.modifiers));

async function enterIn(field: HTMLInputElement, key: Key): Promise<void> {
  const init = { inputType: "insertLineBreak", bubbles: true, cancelable: true, composed: true };
  if (isTextField(field) && !field.readOnly && !(await deliver(field, new InputEvent("beforeinput", init)))) return;
  const button = byKey(() => {
    commit(field);
    return submitFrom(field);
  });
  if (button) await clickBy(button, key);
}

/** Closes the popover or dialog that lies on top. */
function closeTopmost(target: Element): void {
  const open = new Scan().select(document, ":popover-open, dialog[open]") as HTMLDialogElement[];
  const closedBy = (dialog: Element) => Reflect.get(dialog, "closedBy") as string | undefined;
  const isModal = (element: Element) => element.matches("dialog:modal");
  // All but the uppermost modal dialog is inert, so it has the focus or is under any point.
  const modal = closest(target, isModal) ?? closest(elementAt({ x: 1, y: 1 }) ?? target, isModal);
  const closes = (element: HTMLElement) =>
    element.matches(":popover-open") ? element.popover !== "manual" : !isModal(element) && closedBy(element) !== "none";
  const above = open.findLast((element) => closes(element) && (!modal || contains(modal, element)));
  if (above?.matches(":popover-open")) above.hidePopover();
  else {
    const dialog = above ?? (modal as HTMLDialogElement | null);
    if (dialog && closedBy(dialog) !== "none") dialog.requestClose();
  }
}

function scrollBy(axis: "x" | "y", way: number, unit: "line" | "page" | "whole"): void {
  const start = startingPoint() ?? elementAt({ x: innerWidth / 2, y: innerHeight / 2 });
  const from = (start && closest(start, () => true)) ?? document.documentElement;
  const box = closest(from, (each) => scrolls(each, axis)) ?? document.scrollingElement ?? from;
  const by = way * { line: LINE_PX, page: PAGE_SHARE * box.clientHeight, whole: box.scrollHeight }[unit];
  scrollChain(from, { x: 0, y: 0, [axis]: by });
}

/** Outside an editor, the keys that move a caret scroll, or with Shift stretch a selection. */
function browseBy({ key, command }: Pressed): boolean {
  const motion = motionOf(command);
  if (command === "selectAll") document.execCommand("selectAll");
  else if (key.text === " ") scrollBy("y", key.modifiers ? -1 : 1, "page");
  else if (!motion) return false;
  else if (motion.selects && getSelection()?.isCollapsed === false && /^(character|word|line)/.test(motion.unit))
    getSelection()?.modify("extend", motion.way, motion.unit);
  else {
    const way = motion.way === "left" || motion.way === "backward" ? -1 : 1;
    if (motion.unit === "character") scrollBy("x", way, "line");
    else if (motion.way === "left" || motion.way === "right") return false;
    else scrollBy("y", way, motion.unit === "line" || motion.unit === "page" ? motion.unit : "whole");
  }
  return true;
}

async function byAccessKey({ key }: Key): Promise<boolean> {
  const owner = new Scan()
    .select(document, "[accesskey]")
    .find((element) => (element as HTMLElement).accessKey.toLowerCase() === key.toLowerCase() && isRendered(element));
  if (!owner) return false;
  byKey(() => moveFocus(owner));
  if (!writableAt(owner)) await activate(owner, {});
  return true;
}

/** Returns whether the control had a use for the key. */
async function inControl(target: Element, key: Key): Promise<boolean | Unimitated> {
  const { altKey, ctrlKey, metaKey, shiftKey } = heldKeys(key.modifiers);
  const plain = !altKey && !ctrlKey && !metaKey;
  const steers = [...key.key].length === 1 || EDITING_KEY.test(key.key);
  if (target instanceof HTMLSelectElement) {
    const stretches = target.multiple && (!plain || shiftKey) && !key.text && steers;
    if (stretches || key.key === "F4" || (altKey && /^Arrow(Up|Down)$/.test(key.key))) return "list";
    return plain && (byKey(() => chooseInList(target, key.key)) || (key.key === " " && "list"));
  }
  if (
    key.key === "ArrowDown" &&
    target instanceof HTMLInputElement &&
    isTextField(target) &&
    target.list?.options.length
  )
    return "suggestions";
  if (!plain || !steers) return false;
  if (target.matches(DATE)) return "date";
  if (target.matches(PLAYER)) return "player";
  if (!(target instanceof HTMLInputElement)) return false;
  if (target.type === "number") return byKey(() => stepNumber(target, key.key));
  if (target.type === "range") return byKey(() => slideRange(target, key.key));
  const radio = target.type === "radio" ? radioBeside(target, key.key) : undefined;
  if (radio && radio !== target && byKey(() => moveFocus(radio))) await clickBy(radio, key);
  return radio !== undefined;
}

/** Does all but Tab, which may lead to another frame. */
export async function actOn(target: Element, pressed: Pressed): Promise<Unimitated | undefined> {
  const { key, command } = pressed;
  const held = heldKeys(key.modifiers);
  if (/^(copy|cut|paste)$/.test(command ?? "")) return "clipboard";
  if (clicksOnRelease(target, key)) return undefined;
  if (key.key === "Escape") return void byKey(() => closeTopmost(target));
  if (key.key === "ContextMenu" || (key.key === "F10" && held.shiftKey)) {
    const { left: clientX, bottom: clientY } = target.getBoundingClientRect();
    const init = { clientX, clientY, bubbles: true, cancelable: true, composed: true, view: window };
    return (await deliver(target, new PointerEvent("contextmenu", init))) ? "shortcut" : undefined;
  }
  if (key.key === "Enter" && target.matches(`${BUTTON}, :any-link`)) return void (await clickBy(target, key));
  if (key.key === "Enter" && target instanceof HTMLInputElement) return void (await enterIn(target, key));
  if (held.altKey && (held.shiftKey || held.ctrlKey) && (await byAccessKey(key))) return undefined;
  const used = await inControl(target, key);
  if (used) return used === true ? undefined : used;
  const place = writableAt(target);
  if (byKey(() => (place ? editBy(place, key, command) : browseBy(pressed)))) {
    // A moved caret leaves no trace.
    if (place || command === "selectAll") noteDefaultAction();
    return undefined;
  }
  if (pressed.shortcut) return "shortcut";
  return place && (command || EDITING_KEY.test(key.key)) ? "editing" : undefined;
}
