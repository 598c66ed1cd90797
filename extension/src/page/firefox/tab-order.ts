// Where Tab takes the focus within one document.
import { childrenOf, closest, focusedElement, isElement, isRendered, shadowOf } from "../dom";
import { embeds } from "../frames";
import { isEditorRoot, isField } from "../model/controls";
import { scrolls } from "../model/scrolling";
import { selectIn } from "./caret";
import { radiosWith } from "./control-keys";
import { moveFocus } from "./focus";

const isRadio = (node: Node | undefined): node is HTMLInputElement =>
  node instanceof HTMLInputElement && node.type === "radio";

const givenIndex = (element: Element): number => Number.parseInt(element.getAttribute("tabindex") ?? "", 10);

/** Every element below a node, in the order of Tab. A shadow root or a slot orders its own, and stands as one among the rest. */
function inTabOrder(scope: Node): Element[] {
  const runs: Element[][] = [];
  const visit = (parent: Node) => {
    for (const child of childrenOf(parent)) {
      if (!isElement(child)) continue;
      const ownsScope = child instanceof HTMLSlotElement || shadowOf(child) !== null;
      runs.push(ownsScope ? [child].concat(inTabOrder(child)) : [child]);
      if (!ownsScope) visit(child);
    }
  };
  visit(scope);
  const rank = ([first]: Element[]) => Math.max(givenIndex(first as Element), 0) || 2 ** 31;
  return runs.sort((a, b) => rank(a) - rank(b)).flat();
}

/** Of a group of radio buttons, only the chosen one is a stop. */
function isStopInGroup(radio: HTMLInputElement, from: Node | undefined): boolean {
  const group = radiosWith(radio);
  if (isRadio(from) && group.includes(from)) return false;
  return radio.checked || !group.some((other) => other.checked && !other.disabled && isRendered(other));
}

function isStop(element: Element, from: Node | undefined): boolean {
  const index = givenIndex(element);
  if (index < 0 || !isRendered(element) || element.matches(":disabled") || shadowOf(element)?.delegatesFocus)
    return false;
  if (isRadio(element) && !isStopInGroup(element, from)) return false;
  const shutOut = (at: Element) =>
    at.hasAttribute("inert") ||
    (shadowOf(at) !== null && givenIndex(at) < 0 && !(from && closest(from, (on) => on === at)));
  if (closest(element, shutOut)) return false;
  if (index >= 0 || isEditorRoot(element)) return true;
  if (element.matches("dialog, a:not(:any-link), :is(audio, video):not([controls])")) return false;
  if ((element as HTMLElement).tabIndex >= 0) return true;
  const isPage = element === document.body || element === document.documentElement;
  if (isPage || !(scrolls(element, "y") || scrolls(element, "x"))) return false;
  return !inTabOrder(element).some((inner) => isStop(inner, undefined));
}

/** With no start, it goes from the document's edge. A frame is only named, since its own document knows its stops. */
export function tabFrom(start: Node | undefined, backward: boolean): Element | "taken" | "out" {
  const order = inTabOrder(document);
  if (backward) order.reverse();
  const modal = document.querySelector("dialog:modal");
  for (const element of order.slice(order.indexOf(start as Element) + 1)) {
    if (!isStop(element, start)) continue;
    if (embeds(element)) {
      if (!modal || closest(element, (at) => at.matches(":modal"))) return element;
    } else if (moveFocus(element)) {
      element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
      if (element instanceof HTMLInputElement && isField(element) && element.value && focusedElement() === element)
        selectIn(element, 0, element.value.length);
      return "taken";
    }
  }
  return "out";
}
