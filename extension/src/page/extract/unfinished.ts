// Tells rows that may still be on their way: what is unusual in a row must outlast a wait before it is believed.
import { type Cells, isBlank } from "../../shared/overlap";
import { isRendered } from "../dom";
import type { Line } from "./source";

const MOST_BELIEVED = 5000;
const BUSY = "[aria-busy=true],progress:not([value]),[role=progressbar]:not([aria-valuenow])";
const SAYS_LOADING = /^\W*(loading|please wait|fetching)\b[^\n]{0,30}(\.\.\.|…)$/i;

const showsBusy = (box: Element): boolean => box.matches(BUSY) || [...box.querySelectorAll(BUSY)].some(isRendered);

export function isLoading(line: Line, cells: Cells): boolean {
  const texts = [...cells.values()].filter(Boolean);
  const says = texts.some((text) => SAYS_LOADING.test(text)) || (texts.length === 1 && /^loading$/i.test(`${texts}`));
  return says || line.parts.some(showsBusy);
}

/** Whether the list as a whole, or what comes just after its last row, says that more is coming. */
export function awaitsMore(root: Element, last: Line | undefined): boolean {
  if (root.closest("[aria-busy=true]")) return true;
  let at = last?.parts[0] ?? root;
  for (let levels = 0; levels < 3 && at.parentElement; levels++, at = at.parentElement) {
    const next = at.nextElementSibling;
    if (next && isRendered(next) && (showsBusy(next) || SAYS_LOADING.test(next.textContent?.trim() ?? ""))) return true;
  }
  return false;
}

const textOfRow = (cells: Cells): string => JSON.stringify([...cells.values()]);

const outlineOf = (cells: Cells): string => [...cells].flatMap(([key, text]) => (text ? key : [])).join();

export class Signs {
  private readonly believed = new Set<string>();
  /** The outlines of rows that were seen to be filled in later. */
  private readonly late = new Set<string>();

  /** What is unusual in a row and has yet to outlast a wait. `beside` are its neighbours. */
  of(line: Line, cells: Cells, beside: (Cells | undefined)[]): string[] {
    const text = textOfRow(cells);
    const signs = [`cells ${cells.size}`, ...[...cells].flatMap(([key, each]) => (each ? [] : `empty ${key}`))];
    if (beside.every((other) => !other || textOfRow(other) === text)) signs.push(`alike ${text}`);
    if (isBlank(cells)) signs.push("blank");
    if (isLoading(line, cells)) signs.push("loading");
    const open = signs.filter((sign) => !this.believed.has(sign));
    return this.late.size && this.late.has(outlineOf(cells)) ? [...open, "late"] : open;
  }

  believe(signs: string[]): void {
    if (this.believed.size > MOST_BELIEVED) this.believed.clear();
    for (const sign of signs) this.believed.add(sign);
  }

  /** Learns from a row that was read before and after a wait. */
  compare(before: Cells, after: Cells): void {
    if (outlineOf(after).length > outlineOf(before).length && this.late.size < MOST_BELIEVED)
      this.late.add(outlineOf(before));
  }
}
