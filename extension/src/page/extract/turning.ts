// What a click on `next` did to a list: nothing yet, more rows after the old ones, or another page.
import type { Place } from "../../shared/overlap";

export const MOST_COMPARED = 50;

/** What a page leaves for the next, which may be another document. */
export interface Bookmark {
  /** The texts of the first rows that were drawn at its end, and how many there were. */
  first: string[][];
  length: number;
  tail: (Place & { cells: [string, string][] })[];
  /** Whether it drew only some of its rows. */
  virtual: boolean;
  /** A digest of the address, and of the text around the rows. */
  around: string;
}

export function digestOf(text: string): string {
  let [a, b] = [0x811c9dc5, 5381];
  for (let at = 0; at < text.length; at++) {
    a = Math.imul(a ^ text.charCodeAt(at), 0x01000193);
    b = Math.imul(b, 33) + text.charCodeAt(at);
  }
  return `${text.length} ${a} ${b}`;
}

export const aroundOf = (root: Element): string =>
  digestOf(location.href + (document.body?.textContent ?? "").replace(root.textContent ?? "", ""));

/** Whether some column tells the rows apart, other than by counting them, and is as it was. */
export function keepsItsKeys(before: string[][], now: string[][]): boolean {
  if (before.length < 3) return false;
  return (before[0] ?? []).some((_, column) => {
    const keys = before.map((row) => row[column] ?? "");
    const counts = keys.every((key, row) => Number.parseInt(key, 10) === row + 1);
    return !counts && new Set(keys).size === keys.length && keys.every((key, row) => key === now[row]?.[column]);
  });
}
