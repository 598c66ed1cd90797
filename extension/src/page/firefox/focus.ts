// The focus in a tab or window that the user is not in. Firefox moves it there, but tells the page nothing.

import { FOCUS_EVENT, type FocusTaken } from "../../shared/focus-events";
import { underWay } from "../act/under-way";
import { ancestorsOf, focusedElement, isSameOrigin, shadowOf, windowsIn } from "../dom";
import { embeds } from "../frames";
import { onStandDown } from "../stand-down";
import { asInput } from "../watch/mutations";
import { dispatch } from "./dispatch";
import { markAs } from "./pseudo-classes";
import { ensureCaret } from "./rich-caret";

const QUIETLY = { preventScroll: true };

/** What the page knows from our events. It is at rest while the browser sends its own. */
const told = { element: null as Element | null, styled: null as Element | null, edited: false, window: window === top };
/** A frame cannot see past a parent of another origin, so it has the focus from when it takes it until another does. */
let takenAt: number | undefined;
let lastSeen: Element | null = null;
let lastPlace: WeakRef<Node> | undefined;

/** The body stands for no element, unless it is an editor. */
function ownFocused(): HTMLElement | null {
  const focused = focusedElement() as HTMLElement | null;
  if (!focused || embeds(focused)) return null;
  return focused !== document.body || (focused.isContentEditable && document.designMode === "off") ? focused : null;
}

function isOnFocusPath(): boolean {
  let view: Window = window;
  for (let frame = view.frameElement; frame; frame = view.frameElement) {
    if ((frame.getRootNode() as Document | ShadowRoot).activeElement !== frame) return false;
    view = view.parent;
  }
  return view === top || takenAt !== undefined;
}

export const documentHasFocus = (): boolean => document.hasFocus() || isOnFocusPath();

/** Whether keys would go to this document, rather than to one in or around it. */
export function takesKeys(): boolean {
  const focused = focusedElement();
  return documentHasFocus() && !(focused && embeds(focused));
}

/** The worker has followed the focus down to this frame. */
export function acceptFocus(): void {
  takenAt ??= Date.now();
}

/** Frames of this origin hear of it at once, and the others soon, as they do from the browser. */
function claim(): void {
  takenAt = Date.now();
  const others = [...windowsIn(top ?? window)].filter((view) => view !== window);
  const near = others.filter(isSameOrigin);
  for (const view of near) view.dispatchEvent(new Event(FOCUS_EVENT));
  if (near.length < others.length) chrome.runtime.sendMessage<FocusTaken>({ focusTakenAt: takenAt }).catch(() => {});
}

/** Has the page's style sheets follow what it is told. */
function styleAsFocused(element: Element | null): void {
  if (element === told.styled) return;
  told.styled = element;
  markAs("focus", element ? [element] : []);
  markAs("focus-within", element ? [...ancestorsOf(element)] : []);
}

function send(target: EventTarget, type: string, relatedTarget: Element | null = null): void {
  const bubbles = type === "focusin" || type === "focusout";
  asInput(() => dispatch(target, new FocusEvent(type, { bubbles, composed: true, relatedTarget, view: window })), type);
}

/** Keeps events from the page during some work. Only a listener that it put on its window before can hear them. */
function hiding(at: EventTarget, type: string, hidden: (event: Event) => boolean, work: () => void): void {
  const hide = (event: Event) => hidden(event) && event.stopImmediatePropagation();
  at.addEventListener(type, hide, true);
  work();
  at.removeEventListener(type, hide, true);
}

function tellLeft(next: Element | null): void {
  const { element: left, edited } = told;
  told.element = null;
  if (!left?.isConnected) return;
  // At any `blur` Firefox fires `change` if the value is not what it was at the last real focus, edited or not.
  const root = left.getRootNode();
  const isUnearned = (change: Event) => change.isTrusted && change.target === left && !edited;
  hiding(root === document ? window : root, "change", isUnearned, () => send(left, "blur", next));
  send(left, "focusout", next);
}

/** Has a field fire its `change`, if one is due, and keep the focus. */
export function commit(field: Element): void {
  if (field === told.element && !told.edited) return;
  const blur = new FocusEvent("blur", { composed: true });
  const isOurs = (event: Event) => event === blur;
  hiding(window, "blur", isOurs, () => field.dispatchEvent(blur));
}

/** Tells the page of a move that it has not heard of. Call it after whatever may have moved the focus. */
export function noticeFocus(): void {
  const seen = ownFocused();
  const arrived = seen !== null && seen !== lastSeen;
  lastSeen = seen;
  if (arrived) startFrom(seen);
  if (document.hasFocus()) {
    Object.assign(told, { element: null, window: window === top });
    styleAsFocused(null);
    return;
  }
  if (!told.window && (arrived || takesKeys())) claim();
  const inside = takesKeys();
  const next = inside ? ownFocused() : null;
  const left = told.element;
  // What shows only while the focus is within it must last through the move.
  styleAsFocused(next);
  if (left && left !== next) {
    // Nothing has the focus while a page hears that it is lost, and a listener may give it to another.
    ownFocused()?.blur();
    tellLeft(next);
    const meanwhile = ownFocused();
    if (told.element || takesKeys() !== inside || (meanwhile && meanwhile !== left && meanwhile !== next)) {
      noticeFocus();
      return;
    }
    next?.focus(QUIETLY);
    lastSeen = ownFocused();
  }
  if (told.window !== inside) {
    told.window = inside;
    send(window, inside ? "focus" : "blur");
  }
  if (!next || next === told.element || next !== ownFocused()) return;
  Object.assign(told, { element: next, edited: false });
  ensureCaret(next);
  send(next, "focus", left);
  if (told.element === next) send(next, "focusin", left);
}

/** By way of its root, since `window.focus()` brings the tab forward on a site that may open popups. */
function enterFrame(): void {
  const root = document.documentElement;
  const given = root.hasAttribute("tabindex");
  if (!given) root.tabIndex = -1;
  root.focus(QUIETLY);
  root.blur();
  if (!given) root.removeAttribute("tabindex");
}

/** Returns whether the element took the focus, though the page may have passed it on. With none, the document does. */
export function moveFocus(to: Element | null): boolean {
  const whole = !to || to === document.body || to === document.documentElement;
  const before = focusedElement() as HTMLElement | null;
  if (!to) before?.blur?.();
  if (whole && window !== top && !document.hasFocus() && !(to && told.element === to)) enterFrame();
  let heard = false;
  const listening = new AbortController();
  to?.addEventListener("focus", () => (heard = true), { capture: true, signal: listening.signal });
  (to as HTMLElement | null)?.focus?.(QUIETLY);
  listening.abort();
  const after = focusedElement();
  const taken = !to || heard || after === to || after !== before;
  if (taken || whole) acceptFocus();
  noticeFocus();
  return taken;
}

/** As a press of the mouse does: to the nearest element that takes it, or else to none. */
export function focusNear(hit: Element): void {
  startFrom(hit);
  for (const element of ancestorsOf(hit)) {
    if (element === document.documentElement || (element === document.body && !document.body.isContentEditable)) break;
    // A script's focus() passes from these to a field, and a press does not.
    if (element.matches(":is(label, legend):not([tabindex])")) continue;
    if (moveFocus(element) || (shadowOf(element)?.delegatesFocus && shadowOf(element)?.activeElement)) return;
  }
  moveFocus(null);
}

export function takeFocusFrom(element: Element | null): void {
  (element as HTMLElement | null)?.blur?.();
  noticeFocus();
}

/** Where Tab and the keys that scroll set out from: the focus, or else the place where it or the mouse last was. */
export function startingPoint(): Node | undefined {
  const start = ownFocused() ?? lastPlace?.deref();
  return start?.isConnected ? start : undefined;
}

export function startFrom(node: Node | undefined): void {
  lastPlace = node && new WeakRef(node);
}

/** A link within the page takes the focus along, or at least the place that Tab goes on from. */
function followFragment(): void {
  const target = document.querySelector(":target");
  if (!target) return;
  if (ownFocused()?.matches(":any-link") && !moveFocus(target)) moveFocus(null);
  startFrom(target);
}

export function followFocus(): void {
  lastSeen = ownFocused();
  addEventListener(FOCUS_EVENT, noticeFocus, true);
  addEventListener("beforeinput", (event) => (told.edited ||= event.isTrusted), true);
  addEventListener("hashchange", () => underWay() && followFragment());
  onStandDown(() => {
    tellLeft(null);
    told.styled = null;
  });
  // As the user comes to the tab, Firefox takes the field's value for the one that it began with.
  addEventListener("focus", (event) => event.isTrusted && told.element && commit(told.element));
  chrome.runtime.onMessage.addListener(({ focusTakenAt }: Partial<FocusTaken>) => {
    if (focusTakenAt === undefined) return;
    if (focusTakenAt > (takenAt ?? 0)) takenAt = undefined;
    if (told.element || told.window) noticeFocus();
  });
}
