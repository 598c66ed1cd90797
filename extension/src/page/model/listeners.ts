// Which role-less elements listen for the pointer. Where the frame cannot tell by itself, the worker
// asks the driver about the elements named here and hands back what it heard.
import { cached } from "../../shared/cached";
import type { Listening } from "../../shared/listening";
import { parentOf } from "../dom";
import { heardOf } from "../heard";

/** What each element of the question listens for, by its index. */
export type Heard = Record<number, Listening>;

export interface Asking {
  /** Whether to put a question: never, only about new elements, or in any case. */
  ask: "never" | "new" | "all";
  /** Set when the whole document has too many listeners to fetch. */
  crowded?: boolean;
  heard?: Heard;
}

/** Beyond this, going through the whole document costs more than asking about each part in view. */
const HUGE_PAGE = 50_000;
const MOST_ROOTS = 80;

/** Lasts as long as the document. The worker puts the latest question again at each look, since listeners come and go unseen. */
const inquiry = {
  known: new WeakMap<Element, Listening>(),
  asked: new Set<Element>(),
  roots: [] as Node[],
  answered: true,
};
const { known } = inquiry;

export function listeningOf(element: Element): Listening {
  const heard = known.get(element) ?? heardOf(element);
  if (!element.hasAttribute("onclick") && !element.hasAttribute("onmousedown")) return heard ?? {};
  return { ...heard, click: true };
}

/** Sets out a new question, if one is needed; returns how many roots hold its elements. */
export function askAbout(elements: Element[], { ask, crowded }: Asking): number {
  if (ask === "never" || (ask === "new" && inquiry.answered && elements.every((element) => inquiry.asked.has(element))))
    return 0;
  inquiry.asked = new Set(elements);
  const whole = elements.length > 0 && !crowded && document.getElementsByTagName("*").length < HUGE_PAGE;
  inquiry.roots = whole ? [document] : rootsOf(elements);
  inquiry.answered = false;
  return inquiry.roots.length;
}

function rootsOf(elements: Element[]): Node[] {
  const fitting = new Map<Element, boolean>();
  const fits = (element: Element): boolean =>
    cached(fitting, element, () => element !== document.body && element.scrollHeight <= 3 * innerHeight);
  const found = new Set<Node>();
  for (const element of elements) {
    if (!fits(element)) continue;
    let root = element;
    for (let up = parentOf(root); up && fits(up); up = parentOf(up)) root = up;
    found.add(root);
  }
  return found.size > MOST_ROOTS ? [document] : [...found];
}

export const asksWholeDocument = (): boolean => inquiry.roots[0] === document;

/** The roots, then the elements. */
export const question = (): Node[] => [...inquiry.roots, ...inquiry.asked];

export function learn(heard: Heard): void {
  [...inquiry.asked].forEach((element, index) => {
    const listening = heard[index];
    if (listening) known.set(element, listening);
    else known.delete(element);
  });
  inquiry.answered = true;
}
