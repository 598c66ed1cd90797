// A table or grid as a person reads it: rows and columns in their order on the screen, with pinned parts joined.

import { heightOf } from "../../shared/geometry";
import type { Seen } from "../sight/visibility";
import { cellText } from "./cell";
import { extentOf } from "./grid-extent";
import type { Piece, Words } from "./layout";
import { type Reader, walkInside } from "./walk";

export const CELLS = new Set(["cell", "columnheader", "gridcell", "rowheader", "td", "th"]);
export const ROWS = new Set(["row", "tr"]);
export const GRIDS = new Set(["grid", "table", "treegrid"]);
/** A row that holds one of these lays out a page rather than data. */
const LAYOUT_CONTENT = "table,h1,h2,h3,h4,iframe,pre,[role=row]";
/** A grid that pins or recycles its rows draws far fewer than this. */
const MOST_MEASURED = 2000;
const MOST_HEAD_ROWS = 5;
export const MOST_COLUMNS = 1000;

export interface GridRow {
  /** One for each column. Those that a wider or taller cell covers are empty. */
  cells: string[];
  header: boolean;
  /** Its `aria-rowindex`. */
  index: number | undefined;
  /** The elements that draw it: several where columns are pinned. */
  parts: Element[];
  /** The elements of its cells, in their order. */
  cellElements: Element[];
}

export interface Grid {
  /** The rows, among whatever else the grid holds, such as a caption or a row that is not data. */
  items: (GridRow | Seen | Words)[];
  /** Which of its rows and columns are there, if not all are. */
  extent: string | undefined;
}

export const isRow = (item: Grid["items"][number]): item is GridRow => "cells" in item;

export interface Cell {
  seen: Seen;
  text: string;
  /** Its `aria-colindex`, or 0. */
  column: number;
}

/** One row element, and later all that make up a row. */
interface Part {
  seen: Seen;
  others: Seen[];
  cells: Cell[];
  index: number | undefined;
  header: boolean;
}

type Item = Part | Seen | Words;

const isPart = (item: Item): item is Part => "cells" in item;
export const kindOf = (element: Element): string => element.getAttribute("role") || element.localName;
export const numberIn = (element: Element, name: string): number =>
  Math.max(0, Number(element.getAttribute(name)) || 0);

interface GridOptions {
  readCell?(cell: Seen): string;
  /** A plain table is read no further once its cells have given this many characters. */
  limit?: number;
  /** Lets a plain table leave a row of data out. */
  spares?(row: Element): boolean;
}

export function readGrid(grid: Seen, options: GridOptions = {}): Grid {
  const finder = new RowFinder(grid.element, options);
  walkInside(grid, finder);
  const parts = finder.items.filter(isPart);
  const measured = parts.length <= MOST_MEASURED && !isPlainTable(grid, parts);
  const joined = inRowOrder(measured || parts.some(({ index }) => index) ? join(parts, measured) : parts, measured);
  if (measured) for (const row of joined) row.cells = inCellOrder(row.cells, grid.style.direction === "rtl");
  markFilterRows(joined);
  const { rows, columns } = aligned(joined);
  // The rows take the places of the first parts, so that what stands between two rows of a table stays there.
  const waiting = rows.values();
  const items = finder.items.flatMap<Grid["items"][number]>((item) =>
    isPart(item) ? (waiting.next().value ?? []) : item,
  );
  return { items, extent: extentOf(grid, rows, columns, joined.at(-1)?.seen) };
}

/** The browser itself keeps such a table's rows and cells in order. */
const isPlainTable = (grid: Seen, parts: Part[]): boolean =>
  grid.element.localName === "table" && parts.every(({ seen, index }) => seen.display === "table-row" && !index);

class RowFinder implements Reader {
  items: Item[] = [];
  private found = 0;
  private room: number;
  /** What a row of data does not hold, if this grid holds any such thing. */
  private readonly notData: string | undefined;
  /** Whether each row can be read without the others. */
  private readonly plain: boolean;

  constructor(
    private readonly grid: Element,
    private readonly options: GridOptions,
  ) {
    const counted = grid.hasAttribute("aria-rowcount");
    const notData = counted ? "iframe,[role=row]" : LAYOUT_CONTENT;
    this.notData = grid.querySelector(notData) ? notData : undefined;
    this.plain = grid.localName === "table" && !counted && !grid.querySelector("[aria-rowindex],[rowspan]");
    this.room = (this.plain ? options.limit : undefined) ?? Number.POSITIVE_INFINITY;
  }

  get done(): boolean {
    return this.room < 0;
  }

  add(piece: Piece): void {
    if (typeof piece !== "string") this.items.push(piece);
  }

  element(seen: Seen): void {
    const { element } = seen;
    const kind = kindOf(element);
    if (ROWS.has(kind)) {
      const isData = this.found++ > 0 && element.lastElementChild?.localName !== "th";
      if (!(this.plain && isData && this.options.spares?.(element))) this.items.push(this.partOf(seen) ?? seen);
      return;
    }
    const [length, found] = [this.items.length, this.found];
    // A grid's panes may each be a bare `table`.
    if (!(GRIDS.has(kind) && (element.hasAttribute("role") || this.grid.localName === "table"))) walkInside(seen, this);
    if (this.found === found) this.items.splice(length, this.items.length, seen);
  }

  private partOf(seen: Seen): Part | undefined {
    const { element } = seen;
    if (this.notData && element.querySelector(this.notData)) return undefined;
    const found = cellsIn(seen);
    const index =
      numberIn(element, "aria-rowindex") || (found[0] && numberIn(found[0].element, "aria-rowindex")) || undefined;
    if (!found.length && !index) return undefined;
    const cells = readCells(found.length ? found : [seen], this.options.readCell);
    for (const { text } of cells) this.room -= text.length + " | ".length * Number(text !== "");
    const last = found.at(-1)?.element;
    const header =
      last !== undefined && ["th", "columnheader"].includes(kindOf(last)) && last.getAttribute("scope") !== "row";
    return { seen, others: [], cells, index, header };
  }
}

const readCells = (cells: Seen[], read: (cell: Seen) => string = cellText): Cell[] =>
  cells
    .map((seen) => ({ seen, text: read(seen), column: numberIn(seen.element, "aria-colindex") }))
    .filter((cell) => cell.text || !cell.seen.absent);

/** The cells of one row, in their order on the screen, given the elements that draw it. */
export function cellsOfRow(parts: Seen[]): Cell[] {
  const cells: Cell[] = [];
  for (const part of parts) {
    const found = cellsIn(part);
    const own = readCells(found.length || parts.length > 1 ? found : [part]);
    cells.push(...own.filter((cell) => !cells.some((other) => isCopy(cell, other))));
  }
  if (parts.length === 1 && parts[0]?.display === "table-row") return cells;
  return inCellOrder(cells, parts[0]?.style.direction === "rtl");
}

/** The cells of a row, through the boxes that group them. Text beside them counts as a cell too. */
function cellsIn(row: Seen): Seen[] {
  const cells: Seen[] = [];
  let declared = 0;
  const reader: Reader = {
    add() {},
    element(seen) {
      if (CELLS.has(kindOf(seen.element))) {
        cells.push(seen);
        declared++;
        return;
      }
      const [length, before] = [cells.length, declared];
      walkInside(seen, reader);
      if (declared > before) return;
      cells.length = length;
      if (cellText(seen)) cells.push(seen);
    },
  };
  walkInside(row, reader);
  return declared ? cells : [];
}

/** Joins the parts that have one row number or, with none, that lie side by side. */
function join(parts: Part[], measured: boolean): Part[] {
  const rows: Part[] = [];
  const byLine = new Map<string, Part[]>();
  for (const part of parts) {
    const line = part.index ? `row ${part.index}` : measured ? levelOf(part) : undefined;
    const fellows = (line && byLine.get(line)) || [];
    const row = fellows.find((other) => belongTogether(other, part));
    if (row) {
      row.cells.push(...part.cells.filter((cell) => !row.cells.some((other) => isCopy(cell, other))));
      row.others.push(part.seen);
      row.header ||= part.header;
    } else {
      rows.push(part);
      if (line) byLine.set(line, [...fellows, part]);
    }
  }
  return rows;
}

function levelOf({ cells: [cell] }: Part): string | undefined {
  return cell && heightOf(cell.seen.box) ? `y ${Math.round(cell.seen.box.top)}` : undefined;
}

/** A pinned column may be a copy that lies over the original. */
const isCopy = (a: Cell, b: Cell): boolean =>
  a.column ? a.column === b.column : a.text === b.text && Math.abs(a.seen.box.left - b.seen.box.left) < 2;

function belongTogether(row: Part, part: Part): boolean {
  // A header that stays in place passes over the rows.
  if (!part.index && (row.header !== part.header || row.seen.parent === part.seen.parent)) return false;
  // A row that is on its way out still has its number.
  return !part.cells.some(
    (cell) => cell.column && row.cells.some((other) => isCopy(cell, other) && other.text !== cell.text),
  );
}

/** Within each box, puts its own things in the order of the screen, in the places that they hold among the others. */
function sortWithinBoxes<T extends { seen: Seen }>(things: T[], place: (thing: T) => number): T[] {
  const groups = Map.groupBy(things, ({ seen }) => seen.parent);
  for (const group of groups.values()) {
    // What sticks lies over the others, so where it is says nothing.
    if (!group.some(({ seen }) => seen.position === "sticky")) group.sort((a, b) => place(a) - place(b));
  }
  return things.map(({ seen }) => groups.get(seen.parent)?.shift() as T);
}

function inRowOrder(rows: Part[], measured: boolean): Part[] {
  const sorted = rows.every(({ index }) => index) ? rows.toSorted((a, b) => Number(a.index) - Number(b.index)) : rows;
  // A row with `display: contents` has no box.
  return measured
    ? sortWithinBoxes(sorted, ({ seen, cells }) => (heightOf(seen.box) ? seen : (cells[0]?.seen ?? seen)).box.top)
    : sorted;
}

/** A row of fields or blanks that shares its box with the headers, and not with the data, is part of the head. */
function markFilterRows(rows: Part[]): void {
  const head = rows[0]?.header ? rows[0].seen.parent : undefined;
  const inHead = rows.findIndex(({ seen }) => seen.parent !== head);
  if (inHead < 0 || inHead > MOST_HEAD_ROWS) return;
  for (const row of rows.slice(0, inHead))
    row.header ||=
      row.cells.every(({ text }) => !text) ||
      [row.seen, ...row.others].some(({ element }) => element.querySelector("input,select"));
}

function inCellOrder(cells: Cell[], rightToLeft: boolean): Cell[] {
  const start = ({ seen: { box } }: Cell) => (rightToLeft ? -box.right : box.left);
  const lowestTop = Math.max(...cells.map(({ seen }) => seen.box.top));
  const sorted = cells.every(({ column }) => column)
    ? cells.toSorted((a, b) => a.column - b.column)
    : inPaneOrder(cells, rightToLeft);
  const onOneLine = (cell: Cell) => cell.seen.box.bottom > lowestTop;
  return cells.every(onOneLine) || sorted.some(({ column }) => column) ? sortWithinBoxes(sorted, start) : cells;
}

/** Cells with no numbers go by the pane that shows them, since a scrolled pane's cells pass under a pinned one. */
function inPaneOrder(cells: Cell[], rightToLeft: boolean): Cell[] {
  const within = ({ seen: { box, clip } }: Cell) =>
    Math.min(Math.max((box.left + box.right) / 2, clip.left), clip.right);
  if (cells.some(({ seen }) => seen.position === "sticky" || seen.parent?.position === "sticky")) return cells;
  return cells.toSorted((a, b) => (within(a) - within(b)) * (rightToLeft ? -1 : 1));
}

/** Puts each cell under its column, and returns the columns' numbers if the grid gives them. */
function aligned(parts: Part[]): { rows: GridRow[]; columns: number[] } {
  const numbered = parts.filter(({ cells }) => cells.every(({ column }) => column));
  const columns = columnOrder(numbered);
  /** For each column, how many more rows a taller cell covers. */
  const covered: number[] = [];
  const rows = parts.map((part): GridRow => {
    const { cells, header, index, seen, others } = part;
    const texts =
      columns.length && cells.every(({ column }) => column)
        ? columns.map((column) => cells.find((cell) => cell.column === column)?.text ?? "")
        : spread(cells, covered);
    return {
      cells: texts,
      header,
      index,
      cellElements: cells.map((cell) => cell.seen.element),
      parts: [seen, ...others].map(({ element }) => element),
    };
  });
  return { rows, columns };
}

/** The order of the fullest row, with each column that it lacks after the one that it follows by number. */
function columnOrder(rows: Part[]): number[] {
  const fullest = rows.reduce<Cell[]>((most, { cells }) => (cells.length > most.length ? cells : most), []);
  const order = [...new Set(fullest.map(({ column }) => column))];
  const all = new Set(rows.flatMap(({ cells }) => cells.map(({ column }) => column)));
  for (const column of [...all.difference(new Set(order))].sort((a, b) => a - b))
    order.splice(order.findLastIndex((other) => other < column) + 1, 0, column);
  return order;
}

function spread(cells: Cell[], covered: number[]): string[] {
  const texts: string[] = [];
  for (const { seen, text } of cells) {
    const { element } = seen;
    while (covered[texts.length]) texts.push("");
    const spans = element.hasAttributes();
    const across = spans
      ? Math.min(numberIn(element, "colspan") || numberIn(element, "aria-colspan"), MOST_COLUMNS)
      : 1;
    const down = spans ? numberIn(element, "rowspan") || numberIn(element, "aria-rowspan") : 1;
    for (let step = 0; step < Math.max(across, 1); step++) {
      if (down > 1) covered[texts.length] = down;
      texts.push(step ? "" : text);
    }
  }
  covered.forEach((left, column) => {
    if (left) covered[column] = left - 1;
  });
  return texts;
}
