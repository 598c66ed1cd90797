// Rows that have no element of their own: the cells of a flat grid, a term and its definition.
import { cached } from "../../shared/cached";
import { isElement } from "../dom";
import { type Seen, seenOf } from "../sight/visibility";
import { type RowFacts, readRow } from "./row";

const REACH = 16;

type Step = "previousSibling" | "nextSibling";

/** The siblings on one side, as far as the next row's cell or for as long as they pass the test. */
function beside(cell: Node, step: Step, belongs: (node: Node) => boolean): Node[] {
  const nodes: Node[] = [];
  for (let at = cell[step]; at && nodes.length < REACH && belongs(at); at = at[step]) nodes.push(at);
  return step === "previousSibling" ? nodes.reverse() : nodes;
}

/** Like controls share their neighbours, and in a long run of text each box costs as much as the run. */
const boxesIn = new WeakMap<Seen, Map<Node, DOMRect>>();

function boxOf(node: Node): DOMRect {
  if (isElement(node)) return node.getBoundingClientRect();
  const range = document.createRange();
  range.selectNode(node);
  return range.getBoundingClientRect();
}

/** The kind of node that comes just before a cell. */
function leadIn(cell: Node): string {
  let at = cell.previousSibling;
  while (at && !at.textContent?.trim()) at = at.previousSibling;
  return at && isElement(at) ? `${at.localName}.${at.classList[0]}` : (at?.nodeName ?? "");
}

/** The text that goes with one cell, among siblings of which several hold a control like its own. */
export function stretchOf(cell: Element, around: Seen, holdsTwin: (node: Node) => boolean): RowFacts | undefined {
  const parent = around.element;
  const own = cell.getBoundingClientRect();
  const boxes = cached(boxesIn, around, () => new Map());
  let crowded = false;
  const isLevel = (node: Node): boolean => {
    const { top, bottom, height } = cached(boxes, node, () => boxOf(node));
    const level = !height || (top < own.bottom - 1 && bottom > own.top + 1);
    crowded ||= level && holdsTwin(node);
    return level;
  };
  const read = (nodes: Node[], seen = around): RowFacts => ({
    ...readRow(seen, nodes),
    reread: () =>
      read(
        nodes.filter((node) => node.isConnected),
        seenOf(parent),
      ),
  });
  const line = read([...beside(cell, "previousSibling", isLevel), ...beside(cell, "nextSibling", isLevel)]);
  // In a drawing, the shapes on a line need not follow each other in the markup.
  if (parent instanceof SVGElement)
    for (const step of ["previousSibling", "nextSibling"] as const) beside(cell, step, () => true).forEach(isLevel);
  if (line.pieces.length && line.pieces.length <= REACH && !crowded) return line;

  // Text belongs to the control after it only if the last control has none left over.
  const last = parent.lastChild;
  if (!last) return undefined;
  const tail = holdsTwin(last) ? [] : [...beside(last, "previousSibling", (node) => !holdsTwin(node)), last];
  if (readRow(around, tail).pieces.length) return undefined;
  const before = read(beside(cell, "previousSibling", (node) => !holdsTwin(node)));
  // A button above a form and again below it is no list: rows are led in alike.
  const twin = (["previousSibling", "nextSibling"] as const)
    .flatMap((step) => beside(cell, step, () => true))
    .findLast(holdsTwin);
  return before.pieces.length && twin && leadIn(twin) === leadIn(cell) ? before : undefined;
}
