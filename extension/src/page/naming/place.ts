// Where a wordless control stands: under which column, and how far along its row or board.

import { cached } from "../../shared/cached";
import { TABLES } from "../aria/role";
import { hasMoreChildrenThan, isOnlyChild, parentOf } from "../dom";
import { captionOf } from "../model/label";
import { untilWeYield } from "../passing";
import type { Visibility } from "../sight/visibility";

export const CELL = "td,th,[role=cell],[role=gridcell]";
/** Among more siblings than this, a place means nothing to a person. */
const MOST_CELLS = 400;

export interface Place {
  /** "2 of 3", or "row 1 column 2". */
  words: string;
  index: number;
  count: number;
  /** Whether a sibling has the same label, so that only the place tells them apart. */
  shared: boolean;
}

export interface Placed {
  place: Place;
  /** The first of the run, or the board: the text before that goes with them all. */
  start?: Element | undefined;
  /** Set on a board that has rows, which are not items of a list. */
  board?: Element | undefined;
}

function headOf(table: Element | null | undefined, bodiless = false): Element | undefined {
  const html = table instanceof HTMLTableElement;
  if (bodiless && !(html && table.rows.length <= 3 && !table.querySelector("td")?.checkVisibility())) return undefined;
  const head = html
    ? (table.tHead?.lastElementChild ?? table.rows[0])
    : table?.querySelector("[role=columnheader]")?.parentElement;
  return head?.lastElementChild?.matches("thead *,th,[role=columnheader]") ? head : undefined;
}

/** A table that scrolls under a fixed head is often two tables. */
const headOver = untilWeYield(
  (table: Element) =>
    headOf(table) ?? headOf(table.parentElement?.previousElementSibling?.querySelector("table"), true) ?? null,
);

const numberedHeadersIn = untilWeYield((table: Element) =>
  Map.groupBy(table.querySelectorAll("[role=columnheader][aria-colindex]"), (header) => Number(header.ariaColIndex)),
);

/** The heading of the table column that the element is in. */
export function columnOf(element: Element, visibility?: Visibility): string {
  const cell = element.closest(CELL);
  const row = cell?.closest("tr,[role=row]");
  const table = row?.closest(TABLES);
  if (!cell || !row || !table) return "";
  const span = (each: Element): number => (each instanceof HTMLTableCellElement ? each.colSpan : 1);
  let header: Element | null | undefined;
  if (cell.ariaColIndex) header = numberedHeadersIn(table).get(Number(cell.ariaColIndex))?.[0];
  else {
    const head = headOver(table);
    if (!head || head === row) return "";
    let before = 0;
    for (let at = cell.previousElementSibling; at; at = at.previousElementSibling) before += span(at);
    // A cell that reaches down from an earlier row shifts the count, so a short row is matched by where it is drawn.
    const width = (cells: Element) => [...cells.children].reduce((sum, each) => sum + span(each), 0);
    const left = width(row) === width(head) ? undefined : cell.getBoundingClientRect().left + 2;
    header = [...head.children].find((each) => {
      before -= span(each);
      return left === undefined ? before < 0 : each.getBoundingClientRect().right > left;
    });
  }
  return header && !header.contains(element) ? captionOf(header, 40, visibility) : "";
}

/** Nothing in it but, at most, a player's mark. */
const isBlank = (element: Element): boolean => /^\s*\D?\s*$/u.test(element.textContent ?? "");

/** The element with the wrappers that hold nothing else, and how many of those there are. */
function cellOf(element: Element): [Element, number] {
  let [cell, depth] = [element, 0];
  for (let at = cell.parentElement; at && isOnlyChild(cell) && depth < 3 && isBlank(at); at = at.parentElement)
    [cell, depth] = [at, depth + 1];
  return [cell, depth];
}

/** Answers are cached, so an instance serves one synchronous pass. */
export class Places {
  private readonly lines = new Map<Element, Element[]>();
  private readonly boards = new Map<Element, Element[]>();
  private readonly boxes = new Map<Element, DOMRect>();

  constructor(
    private readonly visibility: Visibility,
    private readonly labelOf: (element: Element) => string,
  ) {}

  /** The control's place among like siblings, if one has its label. The last free cell of a board is `always` placed. */
  of(element: Element, sameLine: boolean, always: boolean): Placed | undefined {
    const [cell, depth] = cellOf(element);
    const parent = parentOf(cell);
    if (!parent || !hasMoreChildrenThan(parent, 1) || hasMoreChildrenThan(parent, MOST_CELLS)) return undefined;
    const label = this.labelOf(element);
    const reads = (other: Element): boolean => {
      let inner: Element | null = other;
      for (let level = 0; level < depth; level++) inner = inner?.firstElementChild ?? null;
      return inner?.localName === element.localName && this.labelOf(inner) === label;
    };
    let twin = parent.firstElementChild;
    while (twin && !always && (twin === cell || twin.localName !== cell.localName || !reads(twin)))
      twin = twin.nextElementSibling;
    if (!twin) return undefined;
    const { top, bottom } = this.boxOf(cell);
    const isLevel = (other: Element): boolean => {
      const box = this.boxOf(other);
      return box.top < bottom - 1 && box.bottom > top + 1;
    };
    const cells = this.shownIn(parent).filter(
      (other) =>
        other.localName === cell.localName &&
        (other.classList[0] === cell.classList[0] || reads(other)) &&
        (!sameLine || isLevel(other)),
    );
    const index = cells.indexOf(cell);
    if (index < 0 || cells.length < 2) return undefined;
    const shared = cells.some((other) => other !== cell && reads(other));
    const onBoard = (row: number, column: number, columns: number, count: number) => ({
      words: `row ${row + 1} column ${column + 1}`,
      index: row * columns + column,
      count,
      shared,
    });
    const rows = cached(this.boards, parent, () => this.boardAround(parent));
    const board = parent.parentElement;
    if (board && rows.length > 1 && (shared || cells.length > 2))
      return {
        place: onBoard(rows.indexOf(parent), index, cells.length, rows.length * cells.length),
        start: board,
        board,
      };
    const columns = sameLine || cell instanceof SVGElement ? 0 : cells.filter(isLevel).length;
    const place =
      columns > 1 && columns < cells.length && cells.length % columns === 0
        ? onBoard(Math.floor(index / columns), index % columns, columns, cells.length)
        : { words: `${index + 1} of ${cells.length}`, index, count: cells.length, shared };
    return { place, start: cells[0] };
  }

  private boxOf(element: Element): DOMRect {
    return cached(this.boxes, element, () => element.getBoundingClientRect());
  }

  private shownIn(parent: Element): Element[] {
    const seen = this.visibility.of(parent);
    return cached(this.lines, parent, () => [...parent.children].filter((child) => !seen.child(child).absent));
  }

  /** The rows of the board that this is a row of: all of one length, with blank cells. */
  private boardAround(row: Element): Element[] {
    const board = row.parentElement;
    if (!board || hasMoreChildrenThan(board, 30)) return [];
    const rows = this.shownIn(board);
    const fits = (other: Element): boolean =>
      other.localName === row.localName &&
      other.childElementCount === row.childElementCount &&
      [...other.children].every((cell) => cell.localName === row.firstElementChild?.localName && isBlank(cell));
    return rows.every(fits) && !board.querySelector("img[alt]") ? rows : [];
  }
}
