// The page's side of typing: refusing bad values, taking the focus, reading back.
import { Failure } from "../../shared/failure";
import { clip, quote } from "../../shared/text";
import { isPassword, isReadOnly } from "../aria/state";
import { childrenOf, contains, focusedElement, isElement, isRendered, isText } from "../dom";
import { hasEditContext, isField } from "../model/controls";
import { refuseDrift } from "../model/ledger";
import { isEditorInlet } from "../model/surface";
import { formatOf } from "../model/values";
import { asInput } from "../watch/mutations";
import { elementOf, heldBy } from "./handles";
import { lostItsRow } from "./own-row";

/** `picker` fields, such as dates, take no keys in a form that is the same in every locale. */
export type FieldKind = "plain" | "picker" | "rich" | "code";

export function checkTyping(handle: string, text: string): FieldKind {
  const { element, name } = heldBy(handle);
  const editable = element instanceof HTMLElement && (element.isContentEditable || hasEditContext(element));
  if (!isField(element) && !editable) {
    const other =
      element instanceof HTMLSelectElement || element.getAttribute("role") === "combobox"
        ? "use select"
        : "click it, or type into a fill row";
    throw new Failure("not_actionable", `${name} does not take text; ${other}`);
  }
  if (isReadOnly(element))
    throw new Failure("value_refused", `${name} is read-only; click it to open its picker, if it has one`);
  if (isEditorInlet(element)) return "code";
  if (!isField(element)) {
    const { whiteSpace, fontFamily } = getComputedStyle(element);
    return whiteSpace !== "normal" && /mono|courier|consolas|menlo/i.test(fontFamily) ? "code" : "rich";
  }
  const problem = text ? problemWith(element, text) : undefined;
  if (problem) {
    const value = isPassword(element) ? "the text" : quote(clip(text, 60));
    throw new Failure(
      "value_refused",
      `${name} would reject ${value}: ${problem}. Nothing was typed; give a value that fits`,
    );
  }
  return formatOf(element) ? "picker" : "plain";
}

function problemWith(field: HTMLInputElement | HTMLTextAreaElement, text: string): string | undefined {
  const format = formatOf(field);
  const counts = !format && field.type !== "number";
  if (counts && field.maxLength >= 0 && text.length > field.maxLength)
    return `its length is at most ${field.maxLength} characters (maxlength)`;
  if (counts && text.length < field.minLength)
    return `its length is at least ${field.minLength} characters (minlength)`;
  if (field instanceof HTMLTextAreaElement) return undefined;
  if (/[\r\n]/.test(text)) return "it holds a single line; to submit, press the key Enter";
  const trial = document.createElement("input");
  for (const name of [
    "type",
    "min",
    "max",
    "step",
    "pattern",
    "multiple",
    ...(field.type === "number" ? ["value"] : []),
  ]) {
    const value = field.getAttribute(name);
    if (value !== null) trial.setAttribute(name, value);
  }
  trial.value = text;
  const kept =
    field.type === "range"
      ? Number(trial.value) === Number(text)
      : field.type === "color"
        ? trial.value === text.toLowerCase()
        : trial.value !== "";
  if (!kept && (format || field.type === "number")) return format ? `it takes ${format}` : "it takes a number";
  if (trial.validity.patternMismatch)
    return `it must match the pattern ${quote(field.pattern)}${field.title ? ` (${quote(field.title)})` : ""}`;
  return trial.validity.valid ? undefined : quote(trial.validationMessage);
}

export function hasFocus(handle: string): boolean {
  const element = elementOf(handle);
  const focused = focusedElement();
  if (element === document.body && document.designMode === "on") return true;
  return (
    focused !== null &&
    (contains(element, focused) ||
      (element instanceof HTMLElement && element.isContentEditable && contains(focused, element)))
  );
}

export function focus(handle: string): boolean {
  const { element, name, identity } = heldBy(handle);
  refuseDrift(name, element, identity);
  asInput(() => {
    if (window !== top) window.focus();
    (element as HTMLElement).focus({ preventScroll: true });
  });
  return hasFocus(handle);
}

let guarded: string | undefined;

function keepTextIn(event: Event): void {
  if (guarded === undefined || !event.isTrusted || hasFocus(guarded)) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Selects the field's content, and until `endTyping` lets no text go to another field. */
export function beginTyping(handle: string): boolean {
  const element = elementOf(handle);
  if (!hasFocus(handle) && !focus(handle)) return false;
  if (isField(element) && !isEditorInlet(element)) element.select();
  guarded = handle;
  addEventListener("beforeinput", keepTextIn, true);
  setTimeout(() => guarded === handle && endTyping(), 30_000);
  return true;
}

export function endTyping(): void {
  guarded = undefined;
  removeEventListener("beforeinput", keepTextIn, true);
}

/** Returns the value as the field spells it. */
export function setValue(handle: string, text: string): string {
  const field = elementOf(handle) as HTMLInputElement;
  focus(handle);
  return asInput(() => {
    field.value = text;
    const stored = field.value;
    announceChange(field);
    return stored;
  });
}

export function announceChange(element: Element): void {
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
}

function clipboardEvent(element: Element, type: "paste" | "copy", data: DataTransfer): boolean {
  const target = focusedElement() ?? element;
  return !asInput(() =>
    target.dispatchEvent(
      new ClipboardEvent(type, { clipboardData: data, bubbles: true, cancelable: true, composed: true }),
    ),
  );
}

/** Offers the text as a paste, which editors take with no auto-indent. The real clipboard is not touched. */
export function paste(handle: string, text: string): boolean {
  const data = new DataTransfer();
  data.setData("text/plain", text);
  return hasFocus(handle) && clipboardEvent(elementOf(handle), "paste", data);
}

/** What the editor would copy. It draws only some lines, but copies all that is selected. */
export function copied(handle: string): string | undefined {
  const data = new DataTransfer();
  const element = elementOf(handle);
  clipboardEvent(element, "copy", data);
  if (data.types.includes("text/plain")) return data.getData("text/plain");
  return isField(element) ? element.value : undefined;
}

export interface Content {
  text: string;
  /** The part before an inline completion, which the field leaves selected. */
  typed: string;
  connected: boolean;
  /** Set when there was nothing to read: the page had gone, or the node had gone to another row. */
  unread?: boolean;
}

export function contentOf(handle: string): Content {
  const element = elementOf(handle);
  if (element.isConnected && lostItsRow(handle)) return { text: "", typed: "", connected: false, unread: true };
  const connected = element.isConnected;
  if (!isField(element)) return { text: editorLines(element), typed: "", connected };
  const completes = element.selectionEnd === element.value.length && element.selectionStart !== null;
  return {
    text: element.value,
    typed: completes ? element.value.slice(0, element.selectionStart ?? 0) : "",
    connected,
  };
}

function editorLines(root: Element): string {
  const lines = [""];
  let open = false;
  const endLine = (): void => {
    if (open) lines.push("");
    open = false;
  };
  const gather = (parent: Element): void => {
    const keepsBreaks = getComputedStyle(parent).whiteSpaceCollapse !== "collapse";
    for (const node of childrenOf(parent)) {
      if (isText(node)) {
        if (!keepsBreaks && !open && /^[ \t\r\n]*$/.test(node.data)) continue;
        lines[lines.length - 1] += keepsBreaks ? node.data : node.data.replace(/[ \t\r\n]+/g, " ");
        open = true;
      } else if (isElement(node) && node.localName === "br") {
        open = true;
        endLine();
      } else if (isElement(node) && isRendered(node) && node.ariaHidden !== "true") {
        const block = !getComputedStyle(node).display.startsWith("inline");
        if (block) endLine();
        if (node instanceof HTMLImageElement) lines[lines.length - 1] += node.alt;
        gather(node);
        if (block) endLine();
      }
    }
  };
  gather(root);
  return lines.join("\n");
}
