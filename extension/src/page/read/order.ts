// The order in which an element's children are read: as they are drawn, where that is not as they are written.

import { ancestorsOf, childrenOf, isElement, isText, shadowOf } from "../dom";
import type { Seen, Visibility } from "../sight/visibility";

/** Elements whose children are a fallback or a value, and so are not drawn as text. */
const OPAQUE = new Set("audio canvas iframe noscript progress meter script style textarea video".split(" "));
/** Lists that recycle their items draw far fewer than this. */
const MOST_REORDERED = 500;
const TABLE_RANKS: Record<string, number> = { "table-caption": -2, "table-header-group": -1, "table-footer-group": 1 };

export const drawsChildren = (element: Element): boolean => !OPAQUE.has(element.localName);

/** The nodes to read in the element, unless those are the children of `holder` as they stand. */
export function readingOrder(seen: Seen, holder: ParentNode): Node[] | undefined {
  const { element, display, style } = seen;
  const tag = element.localName;
  if (OPAQUE.has(tag)) return [];
  if (tag === "slot") return [...childrenOf(element)];
  // An object's fallback is laid out only when it has nothing else to show.
  if (tag === "object") return [...element.childNodes].filter(isLaidOut);
  if (display === "inline" || display.startsWith("table-row")) return undefined;
  const first = holder.firstElementChild;
  if (!first?.nextElementSibling) return undefined;
  if (display === "table") return headFirst(holder);
  const flexible = display.endsWith("flex") || display.endsWith("grid");
  const placed = isPlaced(first);
  if (!(flexible || placed) || holder.childElementCount > MOST_REORDERED) return undefined;
  const nodes: Node[] = [];
  for (let node = holder.firstChild; node; node = node.nextSibling) {
    if (isElement(node) || (isText(node) && node.data.trim())) nodes.push(node);
  }
  if (placed && nodes.every(isPlaced)) return inLine(nodes as Element[], style.direction);
  return flexible ? byOrder(nodes, display.endsWith("flex") && style.flexDirection.endsWith("reverse")) : undefined;
}

function isLaidOut(node: Node): boolean {
  const range = new Range();
  range.selectNode(node);
  return range.getClientRects().length > 0;
}

const isPlaced = (node: Node): boolean => isElement(node) && getComputedStyle(node).position === "absolute";

function headFirst(table: ParentNode): Node[] | undefined {
  if (table.childElementCount > MOST_REORDERED) return undefined;
  const rank = (node: Node) => TABLE_RANKS[isElement(node) ? getComputedStyle(node).display : ""] ?? 0;
  return [...table.childNodes].sort((a, b) => rank(a) - rank(b));
}

function byOrder(nodes: Node[], reversed: boolean): Node[] | undefined {
  const ranked = nodes.map((node) => ({ node, order: isElement(node) ? Number(getComputedStyle(node).order) : 0 }));
  if (!reversed && ranked.every(({ order }) => !order)) return undefined;
  const sorted = ranked.sort((a, b) => a.order - b.order).map(({ node }) => node);
  return reversed ? sorted.reverse() : sorted;
}

/** Placed boxes that make one stack or one row, as an editor's lines do. Scattered ones have no better order. */
function inLine(elements: Element[], direction: string): Node[] | undefined {
  const placed = elements.map((element) => {
    const { top, left, right, height } = element.getBoundingClientRect();
    return { element, top, start: direction === "rtl" ? -right : left, height };
  });
  const drawn = placed.filter(({ height }) => height > 0);
  const share = (side: "top" | "start") => drawn.every((box) => Math.abs(box[side] - (drawn[0]?.[side] ?? 0)) < 1);
  const along = share("start") ? "top" : share("top") ? "start" : undefined;
  return along && placed.sort((a, b) => a[along] - b[along]).map(({ element }) => element);
}

/** Sorts things by where their nodes are read. An element comes before what is in it. */
export function inReadingOrder<T>(things: T[], nodeOf: (thing: T) => Node, visibility: Visibility): T[] {
  const orders = new Map<Element, Node[] | undefined>();
  const compareSiblings = (parent: Element, a: Node, b: Node): number => {
    if (!orders.has(parent)) orders.set(parent, readingOrder(visibility.of(parent), shadowOf(parent) ?? parent));
    const order = orders.get(parent);
    if (order) return order.indexOf(a) - order.indexOf(b);
    return a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
  };
  const compare = (a: Node[], b: Node[]): number => {
    const fork = a.findIndex((node, depth) => node !== b[depth]);
    const [parent, ours, theirs] = [a[fork - 1], a[fork], b[fork]];
    return parent && ours && theirs ? compareSiblings(parent as Element, ours, theirs) : a.length - b.length;
  };
  return things
    .map((thing) => ({ thing, path: pathTo(nodeOf(thing)) }))
    .sort((a, b) => compare(a.path, b.path))
    .map(({ thing }) => thing);
}

const pathTo = (node: Node): Node[] => [...(isElement(node) ? [] : [node]), ...ancestorsOf(node)].reverse();
