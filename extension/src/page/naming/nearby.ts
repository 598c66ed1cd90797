// The text beside a control that a person would take for its caption.
import { clip, squash } from "../../shared/text";
import { masksText } from "../aria/state";
import { isElement, isText, parentOf } from "../dom";
import { DECLARED, isGutter, isToggle } from "../model/controls";
import { captionOf } from "../model/label";
import type { Visibility } from "../sight/visibility";

const LONGEST = 80;
const CAPTION_TAG = "label,th,dt,legend";

export interface Nearby {
  text: string;
  /** Whether it is marked or worded as a field's caption, and so says what the field is for. */
  formal: boolean;
}

/** The first text on one side. It is empty if another control comes first, since what lies beyond is that one's. */
function scan(from: Node, step: "previousSibling" | "nextSibling", visibility: Visibility): Nearby | undefined {
  const parent = parentOf(from);
  const around = parent && visibility.of(parent);
  for (let node = from[step], tried = 0; node && tried < 6; node = node[step], tried++) {
    let text =
      isText(node) && node.data.trim() && around?.showsText(node) && !masksText(around.style) ? squash(node.data) : "";
    if (isElement(node)) {
      if (isGutter(node)) continue;
      if (node.matches(DECLARED) || node.querySelector(DECLARED)) {
        const bars = node.getBoundingClientRect().height > 2 && node.getAttribute("role") !== "toolbar";
        if (bars && visibility.of(node).shows) return { text: "", formal: false };
        continue;
      }
      if (node instanceof HTMLLabelElement && node.control) continue;
      text = captionOf(node, LONGEST + 1, visibility);
    }
    if (text) return { text, formal: /[:?]$/.test(text) || (isElement(node) && node.matches(CAPTION_TAG)) };
  }
  return undefined;
}

export function nearbyOf(element: Element, visibility: Visibility): Nearby | undefined {
  const after = isToggle(element) ? scan(element, "nextSibling", visibility) : undefined;
  if (after?.text) return { ...after, text: clip(after.text, LONGEST) };
  let at: Element | null = element;
  for (let level = 0; at && at !== document.body && level < 4; at = parentOf(at)) {
    // The wrappers inside a web component are none of the page's layout.
    if (at.getRootNode() === document || at.shadowRoot) level++;
    const before = scan(at, "previousSibling", visibility);
    if (before) return before.text && before.text.length <= LONGEST ? before : undefined;
  }
  return undefined;
}
