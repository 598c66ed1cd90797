// Which part of a grid is there to be read, where it draws only a part.

import { rangesOf, virtualLists } from "../model/scrolling";
import type { Seen } from "../sight/visibility";
import type { GridRow } from "./grid";

/** Such as `rows 1-23 of 5000, columns 1-8, 30 of 30`. Header rows are not counted. */
export function extentOf(
  grid: Seen,
  rows: GridRow[],
  columns: number[],
  lastRow: Seen | undefined,
): string | undefined {
  const { ariaRowCount, ariaColCount } = grid.element;
  const down = Number(ariaRowCount) ? declaredRows(rows, Number(ariaRowCount)) : measuredRows(grid, lastRow);
  const across =
    columns.length &&
    Number(ariaColCount) > columns.length &&
    `columns ${rangesOf(columns)} of ${Number(ariaColCount)}`;
  return [down, across].filter(Boolean).join(", ") || undefined;
}

function declaredRows(rows: GridRow[], count: number): string | undefined {
  const start = rows.findIndex(({ header }) => !header);
  if (start < 0) return undefined;
  const body = rows.slice(start);
  const numbered = body.every(({ index }) => index);
  // Some grids number their data from 1, and so leave the headers out of the count.
  const headers = numbered ? Math.min(start, Math.min(...body.map(({ index }) => Number(index))) - 1) : start;
  const total = count < 0 ? "an unknown number" : count - headers;
  const shown = numbered ? [...new Set(body.map(({ index }) => Number(index) - headers))] : body;
  if (shown.length >= Number(total)) return undefined;
  return numbered ? `rows ${rangesOf(shown as number[])} of ${total}` : `${shown.length} rows of ${total}`;
}

function measuredRows(grid: Seen, lastRow: Seen | undefined): string | undefined {
  const scrollers: Element[] = [];
  // The box that scrolls may be inside the grid, or just around it.
  const beyond = grid.parent?.parent?.parent;
  for (let at = lastRow?.parent; at && at !== beyond; at = at.parent)
    if (at.overflow === "scroll") scrollers.push(at.element);
  return virtualLists(scrollers, [])[0];
}
