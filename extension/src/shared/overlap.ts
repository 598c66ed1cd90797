// Where a list goes on, given the last rows that were taken from it and those that it draws now.

/** A row's texts, by the keys of their columns. */
export type Cells = Map<string, string>;

/** Where a row lies in the content that scrolls, and its number if the page gives one. */
export interface Place {
  x: number;
  y: number;
  height: number;
  index: number | undefined;
}

export interface Mark extends Place {
  cells: Cells;
}

/** The rows that are drawn. Reading one costs more than placing it. */
interface DrawnRows {
  length: number;
  placeOf(row: number): Place;
  cellsOf(row: number): Cells;
}

export interface Overlap {
  /** The position of the last row that was taken. */
  last: number;
  /** `guessed` among equal rows that have moved, or `changed` in some of its cells. */
  doubt?: "guessed" | "changed";
}

const SLACK_PX = 2;
const LEAST_IN_TAIL = 3;
const MOST_IN_TAIL = 40;

export const isBlank = (cells: Cells): boolean => [...cells.values()].every((text) => !text);

/** A grid may draw only some of the columns that were taken. */
export const agrees = (now: Cells, taken: Cells): boolean =>
  isBlank(now) ? isBlank(taken) : [...now].every(([key, text]) => !text || text === taken.get(key));

export const isAt = (a: Place, b: Place): boolean =>
  a.index && b.index ? a.index === b.index : Math.abs(a.y - b.y) <= SLACK_PX && Math.abs(a.x - b.x) <= SLACK_PX;

/**
 * Place tells equal rows apart, and text finds rows that have moved, as they do when a list measures their heights.
 * `likely` is tried first, which spares a search of a long list.
 */
export function overlapOf(tail: Mark[], drawn: DrawnRows, likely = -1): Overlap | undefined {
  const anchor = tail.at(-1);
  if (!anchor) return { last: -1 };
  const endsAt = (row: number) =>
    tail.toReversed().every((mark, back) => row < back || agrees(drawn.cellsOf(row - back), mark.cells));
  const inPlace = (row: number) => isAt(drawn.placeOf(row), anchor);
  if (likely >= 0 && likely < drawn.length && inPlace(likely) && endsAt(likely)) return { last: likely };
  const all = Array.from({ length: drawn.length }, (_, row) => row);
  const expected = all.find(inPlace);
  if (expected !== undefined && endsAt(expected)) return { last: expected };

  const distance = (row: number) => Math.abs(drawn.placeOf(row).y - anchor.y);
  const [nearest, other] = all
    .filter((row) => (row > 0 || tail.length === 1 || distance(row) < anchor.height / 2) && endsAt(row))
    .sort((a, b) => distance(a) - distance(b));
  if (nearest !== undefined)
    return other === undefined || distance(nearest) < anchor.height / 2
      ? { last: nearest }
      : { last: nearest, doubt: "guessed" };
  // A row whose figures are live is known by a text that no other has.
  const isOnlyIn = (row: number, [key, text]: [string, string]) =>
    text !== "" && all.every((each) => (drawn.cellsOf(each).get(key) === text) === (each === row));
  const isKnown = expected !== undefined && [...anchor.cells].some((cell) => isOnlyIn(expected, cell));
  return isKnown ? { last: expected, doubt: "changed" } : undefined;
}

/** The end of what was taken, with enough of it to reach back past a run of equal rows. */
export function tailOf(marks: Mark[]): Mark[] {
  const recent = marks.slice(-MOST_IN_TAIL);
  const last = recent.at(-1);
  const other = recent.findLastIndex(({ cells }) => last && !agrees(cells, last.cells));
  return recent.slice(Math.max(0, Math.min(other, recent.length - LEAST_IN_TAIL)));
}
