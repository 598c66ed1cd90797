// What keys do in a field or an editor. Firefox's own editor makes each change, and so fires real events and can undo it.
import type { Key } from "../../shared/keys";
import type { Field } from "../act/boxes";
import { isField } from "../model/controls";
import { type Motion, motionOf, moveInField, moveInMarkup, selectIn, selectionIn } from "./caret";
import { editorAt, ensureCaret } from "./rich-caret";

const TEXT_TYPES = /^(text|textarea|search|url|tel|password|email|number)$/;
const DELETIONS: Record<string, [Motion["way"], Motion["unit"]]> = {
  deleteBackward: ["backward", "character"],
  deleteForward: ["forward", "character"],
  deleteWordBackward: ["backward", "word"],
  deleteWordForward: ["forward", "word"],
  deleteToBeginningOfLine: ["backward", "lineboundary"],
  deleteToEndOfParagraph: ["forward", "paragraph"],
};

export const isTextField = (element: Element): element is Field => isField(element) && TEXT_TYPES.test(element.type);

/** The field or editor that keys at this element write in. */
export const writableAt = (element: Element): HTMLElement | null =>
  isTextField(element) ? element : editorAt(element);

function edit(place: HTMLElement, command: string, text?: string): void {
  ensureCaret(place);
  document.execCommand(command, false, text);
}

export const insertText = (place: HTMLElement, text: string): void => edit(place, "insertText", text);

function move(place: HTMLElement, motion: Motion): void {
  ensureCaret(place);
  if (isField(place)) moveInField(place, motion);
  else moveInMarkup(place, motion);
}

function isCollapsed(place: HTMLElement): boolean {
  if (!isField(place)) return getSelection()?.isCollapsed ?? true;
  const { anchor, head } = selectionIn(place);
  return anchor === head;
}

/** Returns false for a key that means nothing to an editor. */
export function editBy(place: HTMLElement, key: Key, command = ""): boolean {
  const motion = motionOf(command);
  const deletion = DELETIONS[command];
  if (key.text === "\r") edit(place, key.modifiers || isField(place) ? "insertLineBreak" : "insertParagraph");
  else if (key.text) insertText(place, key.text);
  else if (motion) move(place, motion);
  else if (deletion) {
    const [way, unit] = deletion;
    if (unit !== "character" && isCollapsed(place)) move(place, { way, unit, selects: true });
    edit(place, way === "backward" ? "delete" : "forwardDelete");
  } else if (command === "selectAll" && isField(place)) selectIn(place, 0, place.value.length);
  else if (/^(selectAll|undo|redo)$/.test(command)) edit(place, command);
  else if (/^(bold|italic|underline)$/.test(command) && !isField(place)) edit(place, command);
  else return false;
  return true;
}
