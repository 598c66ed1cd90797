// The rendered tree: shadow roots entered, slots filled.
import { closedRootOf } from "./browser";
import { untilWeYield } from "./passing";

const SHADOW_HOSTS = new Set(
  "article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span".split(" "),
);

const ELEMENT_NODE = 1;
const TEXT_NODE = 3;
const knownRootOf = untilWeYield(closedRootOf);

export const isElement = (node: Node): node is Element => node.nodeType === ELEMENT_NODE;
export const isText = (node: Node): node is Text => node.nodeType === TEXT_NODE;

/** The element's author shadow root, open or closed. */
export function shadowOf(element: Element): ShadowRoot | null {
  if (element.shadowRoot) return element.shadowRoot;
  // The closed lookup is slow, so it is spared for tags that cannot host a root.
  const name = element.localName;
  if (!(SHADOW_HOSTS.has(name) || name.includes("-")) || !(element instanceof HTMLElement)) return null;
  return knownRootOf(element);
}

/** The nodes rendered directly inside a node. */
export function childrenOf(node: Node): ArrayLike<Node> & Iterable<Node> {
  if (node instanceof HTMLSlotElement) {
    const assigned = node.assignedNodes();
    if (assigned.length) return assigned;
  }
  return ((isElement(node) && shadowOf(node)) || node).childNodes;
}

export const elementsIn = (parent: Element): Element[] => [...childrenOf(parent)].filter(isElement);

/** The element that a node is rendered in. */
export function parentOf(node: Node): Element | null {
  const parent = node.parentNode;
  if (!parent) return null;
  if (!isElement(parent)) return parent instanceof ShadowRoot ? parent.host : null;
  const root = shadowOf(parent);
  return (root && slotOf(node, root)) ?? parent;
}

function slotOf(node: Node, root: ShadowRoot): HTMLSlotElement | null {
  if (root.mode === "open") return (node as Element | Text).assignedSlot;
  return closedSlotsIn(root).get(node) ?? null;
}

const closedSlotsIn = untilWeYield(
  (root: ShadowRoot) =>
    new Map([...root.querySelectorAll("slot")].flatMap((slot) => slot.assignedNodes().map((node) => [node, slot]))),
);

// These two spare `childElementCount`, which goes through all the children each time.
export const hasMoreChildrenThan = (parent: ParentNode, count: number): boolean => parent.children.item(count) !== null;
export const isOnlyChild = (element: Element): boolean =>
  !element.previousElementSibling && !element.nextElementSibling;

/** The node's nearest rendered ancestor that passes the test, itself included. */
export function closest(node: Node, test: (element: Element) => boolean): Element | null {
  for (let at = isElement(node) ? node : parentOf(node); at; at = parentOf(at)) {
    if (test(at)) return at;
  }
  return null;
}

/** The node's rendered ancestors, innermost first, itself included if it is an element. */
export function* ancestorsOf(node: Node): Generator<Element> {
  for (let at = isElement(node) ? node : parentOf(node); at; at = parentOf(at)) yield at;
}

export const contains = (outer: Element, inner: Node): boolean =>
  outer.contains(inner) || closest(inner, (element) => element === outer) !== null;

/** Whether the element is drawn: in the layout, and not `visibility: hidden`. It may have no size. */
export function isRendered(element: Element): boolean {
  if (element.checkVisibility({ visibilityProperty: true })) return true;
  const style = getComputedStyle(element);
  if (style.display !== "contents" || style.visibility !== "visible") return false;
  return closest(element, (at) => getComputedStyle(at).display !== "contents")?.checkVisibility() ?? false;
}

/** The focused element, inside shadow roots too. */
export function focusedElement(): Element | null {
  let focused = document.activeElement;
  while (focused) {
    const inner = shadowOf(focused)?.activeElement;
    if (!inner) break;
    focused = inner;
  }
  return focused;
}

/** The elements whose ids an attribute lists. */
export function namedBy(element: Element, attribute: string): Element[] {
  const root = element.getRootNode() as Document | ShadowRoot;
  return (element.getAttribute(attribute)?.split(/\s+/) ?? []).flatMap((id) => root.getElementById(id) ?? []);
}

/** The elements, and all that they are rendered in. */
export function withAncestors(elements: Iterable<Element | null>): Set<Element> {
  const all = new Set<Element>();
  for (const element of elements) for (let at = element; at && !all.has(at); at = parentOf(at)) all.add(at);
  return all;
}

/** The window, and all those in its frames. */
export function* windowsIn(view: Window): Generator<Window> {
  yield view;
  for (let index = 0; index < view.length; index++) yield* windowsIn(view[index] as Window);
}

/** A window of another origin shows no prototype. */
export const isSameOrigin = (view: Window): boolean => Object.getPrototypeOf(view) !== null;
