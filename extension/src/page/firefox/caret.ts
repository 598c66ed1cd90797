// Moving the caret and the selection, in a field or in editable markup.
import { SELECTING } from "../../shared/mac-commands";
import { lineAt, type Measure, paragraphAt, pastCharacter, pastWord, placeAt } from "../../shared/text-motion";
import type { Field } from "../act/boxes";
import { edgeOf } from "./rich-caret";

type Unit = "character" | "word" | "line" | "page" | "lineboundary" | "paragraph" | "document";

export interface Motion {
  way: "backward" | "forward" | "left" | "right";
  unit: Unit;
  selects: boolean;
}

const MOTIONS: Record<string, [Motion["way"], Unit]> = {
  moveLeft: ["left", "character"],
  moveRight: ["right", "character"],
  moveBackward: ["backward", "character"],
  moveForward: ["forward", "character"],
  moveWordLeft: ["left", "word"],
  moveWordRight: ["right", "word"],
  moveUp: ["backward", "line"],
  moveDown: ["forward", "line"],
  pageUp: ["backward", "page"],
  pageDown: ["forward", "page"],
  moveToLeftEndOfLine: ["left", "lineboundary"],
  moveToRightEndOfLine: ["right", "lineboundary"],
  moveToBeginningOfLine: ["backward", "lineboundary"],
  moveToEndOfLine: ["forward", "lineboundary"],
  moveToBeginningOfParagraph: ["backward", "paragraph"],
  moveToEndOfParagraph: ["forward", "paragraph"],
  moveToBeginningOfDocument: ["backward", "document"],
  moveToEndOfDocument: ["forward", "document"],
};

export function motionOf(command: string | undefined): Motion | undefined {
  const motion = MOTIONS[command?.replace(SELECTING, "") ?? ""];
  return motion && { way: motion[0], unit: motion[1], selects: command?.endsWith(SELECTING) ?? false };
}

const isForward = ({ way }: Motion, element: Element): boolean =>
  way === "forward" || way === (getComputedStyle(element).direction === "rtl" ? "left" : "right");

function linesInPage(box: Element): number {
  const { lineHeight, fontSize } = getComputedStyle(box);
  const line = Number.parseFloat(lineHeight) || 1.2 * Number.parseFloat(fontSize);
  return Math.max(1, Math.floor(Math.min(box.clientHeight, innerHeight) / line) - 1);
}

/** Fields for addresses and numbers do not tell their selection. It is kept as distances from the end, which typing leaves alone. */
const unseen = new WeakMap<Field, { anchor: number; head: number; value: string }>();
/** A caret that goes up and down keeps to its column across shorter lines. */
let column: { field: WeakRef<Field>; head: number; x: number } | undefined;

export function selectionIn(field: Field): { anchor: number; head: number } {
  const { selectionStart: start, selectionEnd: end, value } = field;
  if (start !== null && end !== null)
    return field.selectionDirection === "backward" ? { anchor: end, head: start } : { anchor: start, head: end };
  const { anchor = 0, head = 0, value: then } = unseen.get(field) ?? {};
  const place = (fromEnd: number) => Math.max(0, value.length - (value === then ? fromEnd : Math.min(anchor, head)));
  return { anchor: place(anchor), head: place(head) };
}

export function selectIn(field: Field, anchor: number, head: number): void {
  const { type, value } = field;
  const hides = field.selectionStart === null;
  if (hides) unseen.set(field, { anchor: value.length - anchor, head: value.length - head, value });
  if (!anchor && head === value.length) {
    field.select();
    return;
  }
  if (hides) field.setAttribute("type", "text");
  field.setSelectionRange(Math.min(anchor, head), Math.max(anchor, head), head < anchor ? "backward" : "forward");
  if (hides) field.setAttribute("type", type);
}

/** A field does not tell where it wraps its lines, so that is worked out from its font. */
function layoutOf(field: Field): { width: number; measure: Measure } {
  const style = getComputedStyle(field);
  const pen = new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;
  pen.font = `${style.fontStyle} ${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
  const room = field.clientWidth - Number.parseFloat(style.paddingLeft) - Number.parseFloat(style.paddingRight);
  const wraps = style.getPropertyValue("text-wrap-mode") !== "nowrap" && room > 0;
  return { width: wraps ? room : Infinity, measure: (text) => pen.measureText(text).width };
}

function pastLines(field: Field, from: number, forward: boolean, count: number): number {
  const { value } = field;
  const { width, measure } = layoutOf(field);
  let line = lineAt(value, from, width, measure);
  const x = column?.field.deref() === field && column.head === from ? column.x : measure(value.slice(line.start, from));
  for (let left = count; left; left--) {
    if (forward ? line.end === value.length : !line.start) return forward ? value.length : 0;
    line = lineAt(value, pastCharacter(value, forward ? line.end : line.start, forward), width, measure);
  }
  column = { field: new WeakRef(field), head: placeAt(value, line, x, measure), x };
  return column.head;
}

function destination(field: Field, from: number, unit: Unit, forward: boolean): number {
  const { value } = field;
  if (unit === "character") return pastCharacter(value, from, forward);
  if (unit === "word" && field.type !== "password") return pastWord(value, from, forward);
  if (unit === "document" || field instanceof HTMLInputElement) return forward ? value.length : 0;
  if (unit === "line" || unit === "page")
    return pastLines(field, from, forward, unit === "page" ? linesInPage(field) : 1);
  const { width, measure } = layoutOf(field);
  const { start, end } = unit === "paragraph" ? paragraphAt(value, from) : lineAt(value, from, width, measure);
  return forward ? end : start;
}

export function moveInField(field: Field, motion: Motion): void {
  const { anchor, head } = selectionIn(field);
  const forward = isForward(motion, field);
  const edge = forward ? Math.max(anchor, head) : Math.min(anchor, head);
  const collapses = !motion.selects && anchor !== head && motion.unit === "character";
  const to = collapses ? edge : destination(field, motion.selects ? head : edge, motion.unit, forward);
  selectIn(field, motion.selects ? anchor : to, to);
}

export function moveInMarkup(editor: HTMLElement, motion: Motion): void {
  const selection = getSelection() as Selection;
  const { way, unit, selects } = motion;
  const forward = isForward(motion, editor);
  if (!selects && !selection.isCollapsed && unit === "character") {
    selection[forward ? "collapseToEnd" : "collapseToStart"]();
    return;
  }
  const stride = unit === "page" ? "line" : unit === "paragraph" ? "lineboundary" : unit;
  if (stride !== "document")
    for (let left = unit === "page" ? linesInPage(editor) : 1; left; left--)
      selection.modify(selects ? "extend" : "move", way, stride);
  if (stride !== "document" && editor.contains(selection.focusNode)) return;
  if (selects) selection.extend(...edgeOf(editor, forward));
  else selection.collapse(...edgeOf(editor, forward));
}
