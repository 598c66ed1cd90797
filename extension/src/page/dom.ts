// The rendered tree: shadow roots entered, slots filled.
import { closedRootOf } from "./browser";

const SHADOW_HOSTS = new Set(
  "article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span".split(" "),
);

const ELEMENT_NODE = 1;
const TEXT_NODE = 3;
/** Until our own work yields. */
const closedRoots = new Map<Element, ShadowRoot | null>();

export const isElement = (node: Node): node is Element => node.nodeType === ELEMENT_NODE;
export const isText = (node: Node): node is Text => node.nodeType === TEXT_NODE;

/** The element's author shadow root, open or closed. */
export function shadowOf(element: Element): ShadowRoot | null {
  if (element.shadowRoot) return element.shadowRoot;
  // The closed lookup is slow, so it is spared for tags that cannot host a root.
  const name = element.localName;
  if (!(SHADOW_HOSTS.has(name) || name.includes("-")) || !(element instanceof HTMLElement)) return null;
  let root = closedRoots.get(element);
  if (root === undefined) {
    // No script of the page can attach a root before our own work yields.
    if (!closedRoots.size) queueMicrotask(() => closedRoots.clear());
    root = closedRootOf(element);
    closedRoots.set(element, root);
  }
  return root;
}

/** The nodes rendered directly inside a node. */
export function childrenOf(node: Node): ArrayLike<Node> & Iterable<Node> {
  if (node instanceof HTMLSlotElement) {
    const assigned = node.assignedNodes();
    if (assigned.length) return assigned;
  }
  return ((isElement(node) && shadowOf(node)) || node).childNodes;
}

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
  return [...root.querySelectorAll("slot")].find((slot) => slot.assignedNodes().includes(node)) ?? null;
}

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
