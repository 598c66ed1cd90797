// The states of controls. `undefined` means that the element has no such state.

import { closest } from "../dom";
import { roleOf, wordSet } from "./role";

const CHECKABLE_ROLES = wordSet("checkbox menuitemcheckbox menuitemradio radio switch");
const TYPED_INPUTS = wordSet("date datetime-local email month number password search tel text time url week");

function tristate(element: Element, attribute: string): boolean | "mixed" | undefined {
  const value = element.getAttribute(attribute)?.trim().toLowerCase();
  if (value === "mixed") return value;
  return value === "true" || value === "false" ? value === "true" : undefined;
}

function flag(element: Element, attribute: string): boolean | undefined {
  const value = tristate(element, attribute);
  return value === "mixed" ? undefined : value;
}

export function checkedOf(element: Element): boolean | "mixed" | undefined {
  if (element instanceof HTMLInputElement && (element.type === "checkbox" || element.type === "radio")) {
    return element.type === "checkbox" && element.indeterminate ? "mixed" : element.checked;
  }
  return tristate(element, "aria-checked") ?? (CHECKABLE_ROLES.has(roleOf(element)) ? false : undefined);
}

export const pressedOf = (element: Element): boolean | "mixed" | undefined => tristate(element, "aria-pressed");

export function expandedOf(element: Element): boolean | undefined {
  const parent = element.parentElement;
  if (element.localName === "summary" && parent instanceof HTMLDetailsElement) return parent.open;
  const popover = element instanceof HTMLButtonElement ? element.popoverTargetElement : null;
  return flag(element, "aria-expanded") ?? popover?.matches(":popover-open");
}

export const selectedOf = (element: Element): boolean | undefined =>
  element instanceof HTMLOptionElement ? element.selected : flag(element, "aria-selected");

export function isDisabled(element: Element): boolean {
  if (element.matches(":disabled")) return true;
  const stating = closest(element, (at) => flag(at, "aria-disabled") !== undefined);
  return !!stating && flag(stating, "aria-disabled") === true;
}

export function isReadOnly(element: Element): boolean {
  const typed =
    element instanceof HTMLTextAreaElement || (element instanceof HTMLInputElement && TYPED_INPUTS.has(element.type));
  return (typed && element.readOnly) || flag(element, "aria-readonly") === true;
}

export const isRequired = (element: Element): boolean =>
  element.matches(":required") || flag(element, "aria-required") === true;

// A "show password" button turns the field into a text field, so every field once seen as a password stays one.
const passwords = new WeakSet<Node>();

function rememberPasswords(changes: MutationRecord[]): void {
  for (const change of changes) {
    if (change.oldValue?.toLowerCase() === "password") passwords.add(change.target);
  }
}

const typeChanges = new MutationObserver(rememberPasswords);

export const watchPasswords = (): void =>
  typeChanges.observe(document, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });

/** Catches a field that was revealed before this script arrived, or replaced by a revealed copy. */
const PASSWORD_NAME = /(pass(word|wd|phrase)|pwd)[\W_]*(\d|confirm\w*|again|repeat|input|field)?\W*$/i;

/** Whether the style draws text as dots. */
export const masksText = (style: CSSStyleDeclaration): boolean =>
  !["", "none"].includes(style.getPropertyValue("-webkit-text-security"));

/** Whether the element's value is a secret that must never be shown. */
export function isPassword(element: Element): boolean {
  rememberPasswords(typeChanges.takeRecords());
  if (passwords.has(element)) return true;
  if (element instanceof HTMLInputElement && !TYPED_INPUTS.has(element.type)) return false;
  const secret =
    (element instanceof HTMLInputElement && asksForPassword(element)) || masksText(getComputedStyle(element));
  if (secret) passwords.add(element);
  return secret;
}

const asksForPassword = (input: HTMLInputElement): boolean =>
  input.type === "password" ||
  // A dropdown says so only to keep the browser's suggestions from covering its own.
  (input.role !== "combobox" && /\b(current|new)-password\b/i.test(input.getAttribute("autocomplete") ?? "")) ||
  PASSWORD_NAME.test(input.name) ||
  PASSWORD_NAME.test(input.id);
