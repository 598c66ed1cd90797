// The row elements of a table or grid, sorted into its head, its body and what stands around that.

import { cached } from "../../shared/cached";
import { closest, elementsIn, isRendered, parentOf } from "../dom";
import { rangeOf } from "../model/scrolling";
import { CELLS, GRIDS, kindOf, numberIn, ROWS } from "../read/grid";
import { type Drawn, inOrder, type Line, linked, MOST_RECYCLED, rectOf } from "./source";

const MOST_HEAD_ROWS = 6;
const CELL = "td,th,[role=cell],[role=gridcell],[role=columnheader],[role=rowheader]";
const HEADER_CELL = "th:not([scope=row]),[role=columnheader]";

export function rowsIn(grid: Element, box = grid, rows: Element[] = []): Element[] {
  const children = elementsIn(box);
  const model = children.find((child) => ROWS.has(kindOf(child)));
  for (const child of children) {
    const kind = kindOf(child);
    if (ROWS.has(kind)) {
      if (isRendered(child) && !isSpacer(child)) rows.push(child);
    } else if (!(GRIDS.has(kind) && (child.hasAttribute("role") || grid.localName === "table")) && !CELLS.has(kind)) {
      const { length } = rows;
      rowsIn(grid, child, rows);
      // The heading of a group may be drawn as a row without being declared one.
      const looksLikeRow = model?.localName === child.localName && child.classList.contains(model.classList[0] ?? "");
      if (rows.length === length && looksLikeRow && child.textContent?.trim() && isRendered(child)) rows.push(child);
    }
  }
  return rows;
}

/** An empty row that stands for those that are not drawn, or parts two that are. */
function isSpacer(row: Element): boolean {
  const cell = row.firstElementChild;
  if (row.hasAttribute("aria-rowindex") || row.shadowRoot || row.childElementCount > 1) return false;
  if (cell?.querySelector("input,img,svg,textarea") || row.textContent?.trim()) return false;
  const neighbour = row.nextElementSibling ?? row.previousElementSibling;
  return !cell || (neighbour?.childElementCount ?? 0) > 1 || rectOf(row).height > innerHeight / 4;
}

const indexOf = (row: Element): number | undefined =>
  numberIn(row, "aria-rowindex") ||
  (row.firstElementChild && numberIn(row.firstElementChild, "aria-rowindex")) ||
  undefined;

const sectionOf = ({ parts: [row] }: Line): string | undefined => row.parentElement?.localName;

export const isHeader = (row: Element): boolean =>
  [...row.querySelectorAll(CELL)].at(-1)?.matches(HEADER_CELL) ?? false;

/** Joins the elements that have one row number or, with none, that lie side by side in panes of their own. */
function joined(grid: Element, rows: Element[]): Line[] {
  const inPanes = grid.localName !== "table" && rows.length <= MOST_RECYCLED;
  const lines: Line[] = [];
  const known = new Map<string, Line>();
  for (const row of rows) {
    const index = indexOf(row);
    const level = index ? `row ${index}` : inPanes && `y ${Math.round(rectOf(row).top)} ${isHeader(row)}`;
    const line = level ? known.get(level) : undefined;
    if (line && line.parts[0].parentNode !== row.parentNode && isHeader(row) === isHeader(line.parts[0])) {
      line.parts.push(row);
    } else {
      lines.push({ parts: [row], index });
      if (level) known.set(level, lines.at(-1) as Line);
    }
  }
  return lines;
}

function headOf(lines: Line[]): Line[] {
  const declared = lines.filter((line) => sectionOf(line) === "thead");
  if (declared.length) return declared;
  const first = lines.slice(0, MOST_HEAD_ROWS);
  const isHeading = ({ parts: [row] }: Line, at: number) =>
    isHeader(row) && (at === 0 || row.querySelectorAll(CELL).length > 1);
  const end = first.findIndex((line, at) => !isHeading(line, at));
  const head = end < 0 ? first : first.slice(0, end);
  // A row of filters shares its box with the headers, and not with the data.
  const box = head[0]?.parts[0].parentNode;
  const filters = first
    .slice(head.length)
    .filter(({ parts }) => parts[0].parentNode === box && box !== lines.at(-1)?.parts[0].parentNode)
    .filter(({ parts }) => parts.some((part) => part.querySelector("input,select") || !part.textContent?.trim()));
  return [...head, ...filters];
}

/** The nearest box that scrolls its content up and down, or that holds it still. */
function holderOf(box: Element): Element | null {
  return closest(box, (at) => {
    const { position, top, bottom, overflowY } = getComputedStyle(at);
    const sticks = position === "sticky" && (top !== "auto" || bottom !== "auto");
    return sticks || (/auto|scroll/.test(overflowY) && rangeOf(at, "y") > 1);
  });
}

export function drawnIn(grid: Element): Drawn {
  const all = joined(grid, rowsIn(grid));
  if (all.every(({ index }) => index)) all.sort((a, b) => Number(a.index) - Number(b.index));
  const head = headOf(all);
  const feet = all.filter((line) => sectionOf(line) === "tfoot");
  const rest = all.filter((line) => !head.includes(line) && sectionOf(line) !== "tfoot");
  const holders = new Map<Element, Element | null>();
  const holderOfPart = (part: Element) => {
    const box = parentOf(part) ?? grid;
    return cached(holders, box, () => holderOf(box));
  };
  const middle = rest[rest.length >> 1]?.parts.map(holderOfPart);
  const scrolls = (line: Line) => line.parts.some((part) => middle?.includes(holderOfPart(part)));
  const start = rest.findIndex(scrolls);
  const after = rest.slice(start).filter((line) => !scrolls(line));
  return {
    head: linked(head),
    before: linked(rest.slice(0, start)),
    body: inOrder(rest.filter(scrolls)),
    after: linked([...after, ...feet]),
  };
}

/** The head of a table that scrolls under it is often a table of its own, just before. */
export function borrowedHead(table: Element, row: Line): Line[] {
  const tables = [...(table.getRootNode() as ParentNode).querySelectorAll("table")];
  const other = tables[tables.indexOf(table as HTMLTableElement) - 1];
  if (!other || other.contains(table)) return [];
  const { head, body } = drawnIn(other);
  const edges = ({ parts: [part] }: Line) => [...part.children].map((cell) => cell.getBoundingClientRect().left);
  const above = head.flatMap(edges);
  const linesUp = edges(row).every((edge) => above.some((left) => Math.abs(left - edge) <= 4));
  return !body.length && linesUp ? head : [];
}
