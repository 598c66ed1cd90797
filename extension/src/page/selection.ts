// What is selected in this frame.
import { clip, squash } from "../shared/text";
import { isPassword } from "./aria/state";
import { focusedElement } from "./dom";
import { isField, isFrame } from "./model/controls";

const MOST_SHOWN = 100;

export function selectedText(): string {
  const focused = focusedElement();
  if (focused && isPassword(focused)) return "";
  if (focused && isField(focused) && focused.selectionStart !== focused.selectionEnd)
    return focused.value.slice(focused.selectionStart ?? 0, focused.selectionEnd ?? 0);
  return getSelection()?.toString() ?? "";
}

/** Each frame keeps a selection of its own, but only that of the one with the focus is in force. */
export function shownSelection(): string {
  const focused = focusedElement();
  if ((focused && isFrame(focused)) || (window !== top && !document.hasFocus())) return "";
  return clip(squash(selectedText().slice(0, 10 * MOST_SHOWN)), MOST_SHOWN);
}
