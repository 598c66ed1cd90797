// Finds the positioned boxes that show although their parents do not: toasts, bars, dialogs and menus.
import { type Box, intersect } from "../../shared/geometry";
import { childrenOf, isElement } from "../dom";
import { viewport } from "../sight/overflow";
import type { Seen } from "../sight/visibility";
import { onMutations } from "../watch/mutations";
import { elementAt } from "./hit";

const MOST_CHANGED = 24;

/** The elements that this document last added or restyled, newest last. */
let changed: WeakRef<Element>[] = [];

onMutations((records) => {
  const elements = records
    .slice(-MOST_CHANGED)
    .flatMap(({ type, target, addedNodes }) => (type === "attributes" ? target : (addedNodes[0] ?? [])))
    .filter(isElement);
  const latest = new Set([...changed.flatMap((each) => each.deref() ?? []), ...elements].reverse());
  changed = [...latest]
    .slice(0, MOST_CHANGED)
    .reverse()
    .map((element) => new WeakRef(element));
});

export const floats = ({ position }: Seen): boolean => position === "fixed" || position === "absolute";

/** Goes through parts of a page that are not worth a visit, reading no more than it takes to see what floats. */
export class Sieve {
  constructor(private budget: number) {}

  get spent(): boolean {
    return this.budget <= 0;
  }

  /** The outermost descendants that pass the test. */
  sift(seen: Seen, test: (inner: Seen) => boolean, found: Seen[] = []): Seen[] {
    for (const node of childrenOf(seen.element)) {
      if (this.budget <= 0) break;
      if (!isElement(node)) continue;
      this.budget--;
      const inner = seen.child(node);
      if (inner.absent) continue;
      if (test(inner)) found.push(inner);
      else if (!(node instanceof SVGElement)) this.sift(inner, test, found);
    }
    return found;
  }
}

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
