// Giving and taking the focus, as a person does by moving between fields.
import { sleep } from "../../shared/sleep";
import { contains, focusedElement } from "../dom";
import { documentHasFocus, giveFocus, takeFocusFrom } from "../focusing";
import { embeds } from "../frames";
import { declaredKind } from "../model/controls";
import { watchActivity } from "../watch/changes";
import { asInput } from "../watch/mutations";
import { afterTasks, tellHook } from "../watch/quiet";

/** Timers this short have run before a person's next key. */
const BETWEEN_KEYS_MS = 30;
const LONGEST_PAUSE_MS = 100;

const isEditable = (element: Element): boolean => element instanceof HTMLElement && element.isContentEditable;

export function hasFocus(element: Element): boolean {
  const focused = focusedElement();
  if (element === document.body && document.designMode === "on") return true;
  return (
    focused !== null &&
    (contains(element, focused) || (isEditable(element) && isEditable(focused) && contains(focused, element)))
  );
}

/** Keys that go to another document can be neither counted nor kept back from this one. */
export function isFocusAbroad(): boolean {
  const focused = focusedElement();
  return (focused !== null && embeds(focused)) || (window !== top && !documentHasFocus());
}

export function focus(element: Element): boolean {
  asInput(() => giveFocus(element), "focus");
  return hasFocus(element);
}

/** Gives the focus, and lets the page answer that. Returns whether the element took it at first. */
export async function focusAndPause(element: Element): Promise<boolean> {
  const activity = watchActivity();
  const taken = focus(element);
  if (taken && (activity !== watchActivity() || tellHook(BETWEEN_KEYS_MS))) await pause();
  return taken;
}

export const hasLostFocusAbroad = (element: Element): boolean => !hasFocus(element) && isFocusAbroad();

export function blur(): void {
  asInput(() => takeFocusFrom(focusedElement()), "blur");
}

/** Commits what was typed. Returns whether a field had the focus. */
export function leaveField(): boolean {
  const focused = focusedElement();
  if (!focused || declaredKind(focused) !== "fill") return false;
  blur();
  return true;
}

/** Lets the page do what it would have done in a person's pause, such as to place a mask's caret. */
export async function pause(): Promise<void> {
  await afterTasks();
  for (const end = performance.now() + LONGEST_PAUSE_MS; tellHook(BETWEEN_KEYS_MS) && performance.now() < end; )
    await sleep(4);
}
