// A table or grid as a source of rows: each cell under its column, and each column's name.

import type { Cells } from "../../shared/overlap";
import { squash } from "../../shared/text";
import { cellText } from "../read/cell";
import { type Cell, cellsOfRow, kindOf, MOST_COLUMNS, numberIn } from "../read/grid";
import { textOf } from "../read/text";
import { seenOf } from "../sight/visibility";
import type { Column, Drawn, Line, Source } from "./source";
import { borrowedHead, drawnIn } from "./table-rows";

const INNER_HEADER = "[role=columnheader]";

/** A cell that reaches into the rows below. */
interface Span {
  column: number;
  text: string;
  rows: number;
}

/** Numbers the columns of a row's cells, or leaves a cell out, where the grid draws only some and numbers none. */
export type Numbering = (cells: Cell[]) => (number | undefined)[];

export const cellsOf = (line: Line): Cell[] => cellsOfRow(line.parts.map((part) => seenOf(part)));

function spanOf(cell: Element, way: "colspan" | "rowspan"): number {
  if (!cell.hasAttributes()) return 1;
  if (way === "rowspan" && cell.getAttribute(way) === "0") return Number.POSITIVE_INFINITY;
  const span = Math.floor(numberIn(cell, way) || numberIn(cell, `aria-${way}`)) || 1;
  return way === "colspan" ? Math.min(span, MOST_COLUMNS) : span;
}

/** A cell with no text may say its value in a picture, such as a flag or a tick. A button's icon is no value. */
function picturedIn(cell: Element): string {
  if (!cell.firstElementChild) return "";
  return [...cell.querySelectorAll("img[alt],[role=img][aria-label]")]
    .filter((picture) => !picture.closest("button,[role=button],[aria-hidden=true]") && seenOf(picture).shows)
    .map((picture) => squash(picture.ariaLabel ?? picture.getAttribute("alt") ?? ""))
    .filter(Boolean)
    .join(" ");
}

/** A group of columns may hold their headers. */
function unnested(cell: Cell): Cell[] {
  const { element } = cell.seen;
  const inner = [...element.querySelectorAll(INNER_HEADER)]
    .filter((each) => each.parentElement?.closest(INNER_HEADER) === element)
    .map((each) => seenOf(each))
    .filter((seen) => !seen.absent);
  if (!inner.length) return [cell];
  const group = textOf(element, { skip: (each) => each.matches(INNER_HEADER) });
  return inner
    .flatMap((seen) => unnested({ seen, text: cellText(seen), column: numberIn(seen.element, "aria-colindex") }))
    .map((leaf) => ({ ...leaf, text: [group, leaf.text].filter(Boolean).join(" / ") }));
}

/** A header belongs to the column that it stands over. Some grids number theirs from the first that they draw. */
function numberedAs(data: Cell[], header: Cell): Cell {
  if (!header.column) return header;
  const { left, right } = header.seen.box;
  const under = data.filter(({ seen: { box } }) => Math.abs(box.left - left) < 3 && Math.abs(box.right - right) < 3);
  const fits = under.some(({ column }) => column === header.column);
  return fits ? header : { ...header, column: under[0]?.column || header.column };
}

export class Table implements Source {
  readonly kind: Source["kind"];
  numbering: Numbering | undefined;
  private readonly names = new Map<string, string>();
  private readonly spans = new WeakMap<Element, Span[]>();

  constructor(readonly root: Element) {
    this.kind = kindOf(root) === "table" ? "table" : "grid";
  }

  drawn(): Drawn {
    const drawn = drawnIn(this.root);
    const [row] = drawn.body;
    const named = drawn.head.some((line) => line.parts.some((part) => textOf(part, { limit: 1 })));
    return named || !row || this.root.localName !== "table" ? drawn : { ...drawn, head: borrowedHead(this.root, row) };
  }

  read(line: Line): Cells {
    const cells = this.spread(line, cellsOf(line), false);
    for (const [key, text] of cells) if (text && !this.names.has(key)) this.names.set(key, "");
    return cells;
  }

  /** A row of filters names nothing, and nor does a title above all the columns. */
  readHead(line: Line, below: Line | undefined): Cells {
    const filters = line.previous && line.parts.some((part) => part.querySelector("input:not([type=checkbox]),select"));
    const labelled = line.parts.some((part) => textOf(part, { skip: (each) => each.localName === "select" }));
    if (filters && !labelled) return new Map();
    const data = below ? cellsOf(below) : [];
    const headers = cellsOf(line).flatMap(unnested);
    return this.spread(
      line,
      headers.map((header) => numberedAs(data, header)),
      true,
    );
  }

  /** Takes what `readHead` gave for each row of the head. */
  name(head: Cells[]): void {
    const isTitle = (row: Cells) => row.size > 1 && new Set(row.values()).size === 1;
    const rows = head.filter((row, at) => at > 0 || head.length === 1 || !isTitle(row));
    for (const key of new Set(rows.flatMap((row) => [...row.keys()]))) {
      const words = new Set(rows.map((row) => squash(row.get(key) ?? "")).filter(Boolean));
      this.names.set(key, [...words].join(" / "));
    }
  }

  /** A taller cell is repeated in each of its rows, so that each stands alone. A wider one is only in a head. */
  private spread(line: Line, cells: Cell[], inHead: boolean): Cells {
    const [row, above] = [line.parts[0], line.previous?.parts[0]];
    const spans = (above?.parentNode === row.parentNode && above && this.spans.get(above)) || [];
    const texts: Cells = new Map(spans.map(({ column, text }) => [`${column}`, text]));
    const below = spans.map((span) => ({ ...span, rows: span.rows - 1 }));
    const numbers = this.numbering?.(cells);
    let column = 1;
    for (const [at, cell] of cells.entries()) {
      if (!cell.text && line.parts.length > 1 && cell.seen.style.visibility !== "visible") continue;
      const given = numbers ? numbers[at] : cell.column;
      if (given === undefined) continue;
      if (given) column = given;
      else while (texts.has(`${column}`)) column++;
      const { element } = cell.seen;
      const [across, down] = [numbers ? 1 : spanOf(element, "colspan"), spanOf(element, "rowspan")];
      for (let step = 0; step < across; step++, column++) {
        const text = step && !inHead ? "" : cell.text || picturedIn(element);
        if (!texts.get(`${column}`)) texts.set(`${column}`, text);
        below.push({ column, text, rows: down - 1 });
      }
    }
    const reaching = below.filter(({ rows }) => rows > 0);
    if (reaching.length) this.spans.set(row, reaching);
    else this.spans.delete(row);
    return texts;
  }

  columns(): Column[] {
    return [...this.names].map(([key, name]) => ({ key, name })).sort((a, b) => Number(a.key) - Number(b.key));
  }

  declared(): number {
    return numberIn(this.root, "aria-rowcount");
  }
}
