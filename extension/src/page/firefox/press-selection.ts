// The caret and the selection that a press and a drag of the mouse make.

import type { Point } from "../../shared/geometry";
import { paragraphAt } from "../../shared/text-motion";
import type { Field } from "../act/boxes";
import { ancestorsOf, closest } from "../dom";
import { isField } from "../model/controls";
import { selectIn } from "./caret";
import { deliverNow } from "./deliver";
import { isTextField } from "./editing";
import type { Following, Press } from "./press-defaults";
import { noteDefaultAction } from "./scrutiny";

type Span = [from: number, to: number];

function caretAt(target: Element, { x, y }: Point): CaretPosition | null {
  const roots = [...ancestorsOf(target)].map(({ parentNode }) => parentNode);
  return document.caretPositionFromPoint(x, y, { shadowRoots: roots.filter((root) => root instanceof ShadowRoot) });
}

function wordAround(text: string, offset: number): Span {
  const words = new Intl.Segmenter(undefined, { granularity: "word" }).segment(text);
  const at = words.containing(Math.min(offset, text.length - 1));
  const word = at?.isWordLike || at?.index !== offset ? at : (words.containing(offset - 1) ?? at);
  return word ? [word.index, word.index + word.segment.length] : [offset, offset];
}

function lineAround(text: string, offset: number): Span {
  const { start, end } = paragraphAt(text, offset);
  return [start, end];
}

function selectInField(field: Field, { at, count, keys }: Press): Following {
  const offsetAt = (point: Point) => {
    const caret = caretAt(field, point);
    if (caret?.offsetNode === field) return caret.offset;
    return point.x < field.getBoundingClientRect().left ? 0 : field.value.length;
  };
  const pressed = offsetAt(at);
  const anchor = keys.shiftKey ? (field.selectionStart ?? pressed) : pressed;
  const reach = (to: number) => selectIn(field, anchor, to);
  if (count === 1) reach(pressed);
  else selectIn(field, ...(count === 2 && field.type !== "password" ? wordAround : lineAround)(field.value, pressed));
  return { move: (to) => reach(offsetAt(to)) };
}

function isSelectable(target: Element): boolean {
  if (target instanceof HTMLElement && target.isContentEditable) return true;
  const ruling = closest(target, (at) => at.matches("button,input") || getComputedStyle(at).userSelect !== "auto");
  return !ruling || !(ruling.matches("button,input") || getComputedStyle(ruling).userSelect === "none");
}

const editorAround = (node: Node): Element | null =>
  closest(node, (at) => at instanceof HTMLElement && at.isContentEditable && !at.parentElement?.isContentEditable);

export function selectByPress(press: Press): Following | undefined {
  const { target, at, count, keys } = press;
  if (isField(target)) return isTextField(target) ? selectInField(target, press) : undefined;
  const selection = getSelection();
  const caret = selection && isSelectable(target) ? caretAt(target, at) : null;
  if (
    !selection ||
    !caret ||
    caret.offsetNode instanceof HTMLInputElement ||
    caret.offsetNode instanceof HTMLTextAreaElement
  )
    return undefined;
  const { offsetNode: node, offset } = caret;
  const editor = editorAround(target);
  // A caret that strays into an editor would take the focus there.
  if (editorAround(node) !== editor) return void (editor || selection.removeAllRanges());
  let started: boolean | undefined;
  const maySelect = () => {
    started ??= deliverNow(node, new Event("selectstart", { bubbles: true, cancelable: true }));
    if (started) noteDefaultAction();
    return started;
  };
  const block = () => closest(node, (each) => !getComputedStyle(each).display.startsWith("inline"));
  if (keys.shiftKey && selection.rangeCount) {
    if (maySelect()) selection.extend(node, offset);
  } else if (count === 1 || !(node instanceof Text)) selection.collapse(node, offset);
  else if (count > 2 && maySelect()) selection.selectAllChildren(block() ?? node);
  else if (maySelect()) {
    const [from, to] = wordAround(node.data, offset);
    selection.setBaseAndExtent(node, from, node, to);
  }
  const move = (to: Point) => {
    const end = caretAt(target, to);
    if (!end || !selection.rangeCount || editorAround(end.offsetNode) !== editor) return;
    const inField = end.offsetNode instanceof Element && isField(end.offsetNode);
    if (!inField && (end.offsetNode !== node || end.offset !== offset) && maySelect())
      selection.extend(end.offsetNode, end.offset);
  };
  return { move };
}
