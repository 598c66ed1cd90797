// What is selected in this frame.
import { clip, squash } from "../shared/text";
import { isPassword } from "./aria/state";
import { focusedElement } from "./dom";
import { documentHasFocus } from "./focusing";
import { isField, isFrame } from "./model/controls";
import { Scan } from "./selectors/scan";

const MOST_SHOWN = 100;

export function selectedText(): string {
  const focused = focusedElement();
  if (focused && isPassword(focused)) return "";
  if (focused && isField(focused) && focused.selectionStart !== focused.selectionEnd)
    return focused.value.slice(focused.selectionStart ?? 0, focused.selectionEnd ?? 0);
  const text = getSelection()?.toString() ?? "";
  return text && isOfPassword(text) ? "" : text;
}

/** A field that has lost the focus may still hold the page's selection. */
function isOfPassword(text: string): boolean {
  return (new Scan().select(document, "input,textarea") as HTMLInputElement[]).some(
    (field) => field.value.slice(field.selectionStart ?? 0, field.selectionEnd ?? 0) === text && isPassword(field),
  );
}

/** Each frame keeps a selection of its own, but only that of the one with the focus is in force. */
export function shownSelection(): string {
  const focused = focusedElement();
  if ((focused && isFrame(focused)) || (window !== top && !documentHasFocus())) return "";
  // Firefox keeps the page's selection beside a field's caret.
  if (focused && isField(focused) && focused.selectionStart !== null && focused.selectionStart === focused.selectionEnd)
    return "";
  return clip(squash(selectedText().slice(0, 10 * MOST_SHOWN)), MOST_SHOWN);
}
