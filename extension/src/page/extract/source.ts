// What rows are taken from: a table, a grid or a list of cards, as far as it is drawn.
import type { Cells } from "../../shared/overlap";
import { parentOf } from "../dom";
import { seenOf } from "../sight/visibility";

/** A list that recycles its rows draws far fewer than this. */
export const MOST_RECYCLED = 2000;

/** One row. Several elements draw it where columns are pinned. */
export interface Line {
  parts: [Element, ...Element[]];
  /** Its number, if the page gives one. */
  index: number | undefined;
  previous?: Line | undefined;
}

export interface Drawn {
  head: Line[];
  /** Rows that stand above and below the body and do not scroll with it, such as totals. */
  before: Line[];
  body: Line[];
  after: Line[];
}

export interface Column {
  key: string;
  name: string;
}

/** How the same list is known on a later page. */
export interface Likeness {
  kind: Source["kind"];
  key: string;
}

export interface Source {
  readonly kind: "table" | "grid" | "list";
  readonly root: Element;
  drawn(): Drawn;
  read(line: Line): Cells;
  /** All that have been met, in their order. */
  columns(): Column[];
  /** How many rows the page says that there are, headers included. */
  declared(drawn: Drawn): number;
}

/** A row that has no box of its own is where its first cell is. */
export function rectOf(row: Element): DOMRect {
  const own = row.getBoundingClientRect();
  return own.height || !row.firstElementChild ? own : rectOf(row.firstElementChild);
}

export const rectOfLine = (line: Line): DOMRect => rectOf(line.parts[0]);

/** Whether a script says where the row goes, so that its place among its siblings says nothing. */
export function isPlaced(row: Element): boolean {
  const { position, transform, translate } = getComputedStyle(row);
  return position === "absolute" || transform !== "none" || translate !== "none";
}

/** Puts lines in the order in which they are read, less those that a list has parked out of sight for later use. */
export function inOrder(lines: Line[]): Line[] {
  const sample = lines[lines.length >> 1]?.parts[0];
  if (!sample || lines.length > MOST_RECYCLED) return linked(lines);
  const parent = parentOf(sample);
  const reversed = parent !== null && getComputedStyle(parent).flexDirection === "column-reverse";
  const placed = reversed || isPlaced(sample) || !sample.getBoundingClientRect().height;
  const boxes = new Map(lines.map((line) => [line, rectOfLine(line)]));
  const boxOf = (line: Line) => boxes.get(line) as DOMRect;
  const isParked = ({ parts: [row] }: Line) =>
    row.getBoundingClientRect().height ? placed && !seenOf(row).exposed : seenOf(row).faded;
  const shown = lines.filter((line) => boxOf(line).height > 0 && !isParked(line));
  if (shown.every(({ index }) => index)) shown.sort((a, b) => Number(a.index) - Number(b.index));
  else if (placed) shown.sort((a, b) => Math.round(boxOf(a).top - boxOf(b).top) || boxOf(a).left - boxOf(b).left);
  return linked(shown);
}

export function linked(lines: Line[]): Line[] {
  for (const [at, line] of lines.entries()) line.previous = lines[at - 1];
  return lines;
}
