// A grid's nodes, with the parts of each row that pinned columns split joined again.

import { type Grid, isRow, readGrid } from "../read/grid";
import type { Seen } from "../sight/visibility";
import type { Child, TreeNode } from "./node";

/** A grid that pins columns or leaves rows out draws fewer than this. */
const MOST_ROWS = 600;

export function gridOf(seen: Seen): Grid | undefined {
  const { element } = seen;
  if (!element.matches("[role=grid],[role=treegrid],[role=table],[aria-rowcount]")) return undefined;
  return element.querySelectorAll("tr,[role=row]").length <= MOST_ROWS ? readGrid(seen) : undefined;
}

const isNode = (child: Child): child is TreeNode => typeof child !== "string";
const rowsIn = (children: Child[]): TreeNode[] =>
  children.filter(isNode).flatMap((node) => (node.role === "row" ? node : rowsIn(node.children)));

export function withRowsJoined(children: Child[], grid: Grid): Child[] {
  const nodes = new Map(rowsIn(children).map((node) => [node.element, node]));
  /** What takes each part's place: the whole row for the first, and nothing for the others. */
  const replacements = new Map<TreeNode, TreeNode[]>();
  for (const { parts, cellElements } of grid.items.filter(isRow)) {
    const [first, ...others] = parts.flatMap((part) => nodes.get(part) ?? []);
    if (!first || !others.length) continue;
    const place = (child: Child) =>
      isNode(child) ? cellElements.findIndex((cell) => child.element.contains(cell)) : -1;
    const cells = [first, ...others].flatMap((part) => part.children).sort((a, b) => place(a) - place(b));
    replacements.set(first, [{ ...first, children: cells }]);
    for (const other of others) replacements.set(other, []);
  }
  const rebuilt = (child: Child): Child[] => {
    if (!isNode(child) || !child.children.length) return [child];
    if (child.role === "row") return replacements.get(child) ?? [child];
    const inner = child.children.flatMap(rebuilt);
    return inner.length ? [{ ...child, children: inner }] : [];
  };
  return replacements.size ? children.flatMap(rebuilt) : children;
}
