// Counts the controls in parts of the page that a walk does not enter.
import { parentOf } from "../dom";
import { DECLARED } from "./controls";

/** Until the page next adds or removes an element. */
let counts = new WeakMap<Node, number>();

export function countControls(parent: Element | ShadowRoot): number {
  const count = counts.get(parent) ?? parent.querySelectorAll(DECLARED).length;
  if (document.readyState !== "loading") counts.set(parent, count);
  return count;
}

const movesElements = (nodes: NodeList): boolean => [...nodes].some((node) => node instanceof Element);

export function forgetCounts(records: MutationRecord[]): void {
  if (records.length > 200) {
    counts = new WeakMap();
    return;
  }
  for (const { type, target, addedNodes, removedNodes } of records) {
    if (type !== "childList" || !(movesElements(addedNodes) || movesElements(removedNodes))) continue;
    for (let at: Node | null = target; at; at = parentOf(at)) counts.delete(at);
  }
}
