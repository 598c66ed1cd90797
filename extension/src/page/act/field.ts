// What kind of field an element is, what it would take, and what it holds.

import { Failure } from "../../shared/failure";
import { clip, quote } from "../../shared/text";
import { isPassword, isReadOnly } from "../aria/state";
import { parentOf } from "../dom";
import { handOver } from "../hand-over";
import { hasEditContext, isField } from "../model/controls";
import { isRange } from "../model/gauge";
import { isEditorInlet } from "../model/surface";
import { formatOf } from "../model/values";
import { textOf } from "../read/text";
import { FIXED_WIDTH } from "../read/walk";
import { type Field, rowFrom } from "./boxes";
import type { Held } from "./handles";

/**
 * `picker` fields, such as dates, take no keys in a form that is the same in every locale.
 * `keys` takes text without being known to hold it, as a terminal does, so nothing may be selected or cleared there.
 * A `slider` is moved by arrow keys, and a `segment` is one part of a date or time.
 */
export type FieldKind = "plain" | "picker" | "rich" | "code" | "keys" | "slider" | "segment";

const TERMINAL = /term(inal)?\b|\b(tty|shell)\b/i;
const EDITOR = /edit|code/i;
const CONSTRAINTS = ["type", "min", "max", "step", "pattern", "multiple"];

/** What the widget calls itself, in any of the ways that it has. */
function selfDescription(inlet: Element, levels: number): string {
  const words: (string | null)[] = [];
  for (let at: Element | null = inlet; at && at !== document.body && levels-- > 0; at = parentOf(at))
    words.push(at.localName, at.getAttribute("class"), at.ariaRoleDescription, at === inlet ? at.ariaLabel : "");
  return words.join(" ").replaceAll("_", " ");
}

function kindOfInlet(inlet: Element): FieldKind {
  if (hasEditContext(inlet) || inlet.ariaMultiLine === "true") return "code";
  const description = selfDescription(inlet, 3);
  return inlet.ariaMultiLine !== "false" && EDITOR.test(description) && !TERMINAL.test(description) ? "code" : "keys";
}

export function kindOf({ element, name }: Held): FieldKind {
  const editable = element instanceof HTMLElement && (element.isContentEditable || hasEditContext(element));
  const gauge = !isField(element) && /^(slider|spinbutton)$/.test(element.role ?? "");
  if (!isField(element) && !editable && !gauge) {
    const other =
      element instanceof HTMLSelectElement || element.getAttribute("role") === "combobox"
        ? "use select"
        : "click it, then type with no element, or type into a fill row";
    throw new Failure("not_actionable", `${name} does not take text; ${other}`);
  }
  if (isReadOnly(element))
    throw new Failure("value_refused", `${name} is read-only; click it to open its picker, if it has one`);
  if (gauge) return editable ? "segment" : "slider";
  if (isRange(element)) return "slider";
  if (isEditorInlet(element)) return kindOfInlet(element);
  if (isField(element)) return formatOf(element) ? "picker" : "plain";
  const { whiteSpace, fontFamily } = getComputedStyle(element);
  if (!FIXED_WIDTH.test(fontFamily)) return "rich";
  if (element.role === "log" || TERMINAL.test(selfDescription(element, 1))) return "keys";
  return whiteSpace === "normal" ? "rich" : "code";
}

/** Refuses a text that the field would reject. Returns whether it takes the field's whole row of boxes to hold it. */
export function refuseUnfit({ element, name }: Held, text: string): boolean {
  const problem = text && isField(element) ? problemWith(element, text) : undefined;
  if (!problem) return false;
  if (fitsRow(rowFrom(element as Field), text)) return true;
  const value = isPassword(element) ? "the text" : quote(clip(text, 60));
  throw new Failure(
    "value_refused",
    `${name} would reject ${value}: ${problem}. Nothing was typed; give a value that fits`,
  );
}

function fitsRow(row: Field[], text: string): boolean {
  let rest = text;
  for (const box of row) {
    const { width, height } = box.getBoundingClientRect();
    // A narrow box may allow the whole code's length, for pasting, and still hold one character.
    const rooms = [box.maxLength, Number(row.length > 2 && width <= 2 * height)];
    const room = rooms.find((length) => length > 0 && !problemWith(box, rest.slice(0, length)));
    if (!rest || !room) break;
    rest = rest.slice(room);
  }
  return rest === "";
}

function problemWith(field: Field, text: string): string | undefined {
  const format = formatOf(field);
  const counts = !format && field.type !== "number";
  if (counts && field.maxLength >= 0 && text.length > field.maxLength)
    return `its length is at most ${field.maxLength} characters (maxlength)`;
  if (counts && text.length < field.minLength)
    return `its length is at least ${field.minLength} characters (minlength)`;
  if (field instanceof HTMLTextAreaElement) return undefined;
  if (/[\r\n]/.test(text)) return "it holds a single line; to submit, press the key Enter";
  const trial = document.createElement("input");
  for (const name of field.type === "number" ? [...CONSTRAINTS, "value"] : CONSTRAINTS) {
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

export function announceChange(element: Element): void {
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  handOver(element, new Event("change", { bubbles: true }));
}

export interface Content {
  text: string;
  /** The part before an inline completion, which the field leaves selected. */
  typed: string;
  connected: boolean;
  /** How many boxes the text is spread over. */
  boxes: number;
}

export function contentOf(boxes: Element[]): Content {
  const texts = boxes.map((box) =>
    isField(box) ? box.value : textOf(box, { alts: true, skip: (part) => part.ariaHidden === "true" }),
  );
  const text = texts.join("");
  const [first] = boxes;
  const completes = boxes.length === 1 && first && isField(first) && first.selectionEnd === text.length;
  return {
    text,
    typed: completes ? text.slice(0, first.selectionStart ?? 0) : "",
    connected: boxes.every((box) => box.isConnected),
    boxes: boxes.length,
  };
}
