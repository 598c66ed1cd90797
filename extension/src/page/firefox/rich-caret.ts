// The caret in editable markup. Without the real focus, Firefox neither places it there nor keeps it there.
import { closest, isElement } from "../dom";
import { isEditorRoot, isField } from "../model/controls";

/** The editor that keys at this element write in. */
export function editorAt(element: Element): HTMLElement | null {
  if (isField(element) || !(element as HTMLElement).isContentEditable) return null;
  return closest(element, isEditorRoot) as HTMLElement | null;
}

/** The first or last place in an editor that takes text. */
export function edgeOf(editor: Node, end: boolean): [Node, number] {
  const children = [...editor.childNodes].filter((node) => isElement(node) || node.textContent?.trim());
  const child = children.at(end ? -1 : 0);
  if (child && !isElement(child)) return [child, end ? (child as Text).length : 0];
  if (child?.hasChildNodes() && (child as HTMLElement).isContentEditable) return edgeOf(child, end);
  const after = end && child?.nodeName !== "BR";
  return [editor, child ? [...editor.childNodes].indexOf(child) + Number(after) : 0];
}

export function ensureCaret(focused: Element): void {
  const editor = editorAt(focused);
  const selection = getSelection();
  if (editor && selection && !editor.contains(selection.focusNode)) selection.collapse(...edgeOf(editor, false));
}
