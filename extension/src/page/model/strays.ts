// Finds the positioned boxes that show although their parents do not: toasts, bars, dialogs and menus.
import { type Box, intersect } from "../../shared/geometry";
import { childrenOf, isElement } from "../dom";
import { viewport } from "../sight/screen";
import { elementAt } from "./hit";

const MOST_CHANGED = 24;
const FIELDS = new Set(["input", "select", "textarea"]);
const TEXT_HOLDERS = new Set("b br code em h1 h2 h3 h4 h5 h6 i pre script strong style".split(" "));

/** The elements that this document last added or restyled, newest last. */
let changed: WeakRef<Element>[] = [];

export function noteStrays(records: MutationRecord[]): void {
  const elements = records
    .slice(-MOST_CHANGED)
    .flatMap(({ type, target, addedNodes }) => (type === "attributes" ? target : (addedNodes[0] ?? [])))
    .filter(isElement);
  const latest = new Set([...changed.flatMap((each) => each.deref() ?? []), ...elements].reverse());
  changed = [...latest]
    .slice(0, MOST_CHANGED)
    .reverse()
    .map((element) => new WeakRef(element));
}

/** Goes through parts of a page that are not worth a visit, reading no more than it takes to see what floats. */
export class Sieve {
  constructor(private budget: number) {}

  get spent(): boolean {
    return this.budget <= 0;
  }

  /** The outermost elements in this one that are positioned, or are fields, and pass the test. */
  sift(parent: Element, test: (element: Element) => boolean, found: Element[] = []): Element[] {
    for (const node of childrenOf(parent)) {
      if (this.spent) break;
      if (!isElement(node)) continue;
      this.budget--;
      const tag = node.localName;
      if (TEXT_HOLDERS.has(tag)) continue;
      if ((FIELDS.has(tag) || floats(node)) && test(node)) found.push(node);
      else if (tag !== "svg" && tag !== "select") this.sift(node, test, found);
    }
    return found;
  }
}

export const floats = (element: Element): boolean => /fixed|absolute/.test(getComputedStyle(element).position);

/** On a page too large to sift: what lies where bars and dialogs go, and what has the focus. */
export function likelyStrays(view: Box): Element[] {
  const { left, top, right, bottom } = intersect(view, viewport());
  const [middle, centre] = [(top + bottom) / 2, (left + right) / 2];
  const spots = [
    [centre, middle],
    [centre, top + 30],
    [centre, bottom - 30],
    [left + 45, bottom - 45],
    [right - 55, bottom - 45],
    [right - 55, top + 45],
    [left + 45, middle],
  ] as const;
  return [...spots.map(([x, y]) => elementAt({ x, y })), document.activeElement].filter((each) => each !== null);
}

export const latelyChanged = (): Element[] =>
  changed.flatMap((each) => each.deref() ?? []).filter((element) => element.isConnected);
