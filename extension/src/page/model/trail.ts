// The way down to an element, by which its heir is found once the page has drawn that part again.
import { elementsIn, parentOf } from "../dom";

const LEVELS = 10;
const MOST_CANDIDATES = 200;

interface Step {
  parent: WeakRef<Element>;
  mark: string;
  index: number;
}

/** From the element outward. */
export type Trail = Step[];

const markOf = (element: Element): string => `${element.localName}.${element.classList[0]}`;

function indexOf(element: Element): number {
  let index = 0;
  for (let at = element.previousElementSibling; at; at = at.previousElementSibling) index++;
  return index;
}

export function trailTo(element: Element): Trail {
  const trail: Trail = [];
  for (let at = element, parent = parentOf(at); parent && trail.length < LEVELS; at = parent, parent = parentOf(at))
    trail.push({ parent: new WeakRef(parent), mark: markOf(at), index: indexOf(at) });
  return trail;
}

/** Under the nearest ancestor that is left: the element that fits at the very same place, or else the only one that fits. */
export function heirOn(trail: Trail, fits: (element: Element) => boolean): Element | undefined {
  const kept = trail.findIndex(({ parent }) => parent.deref()?.isConnected);
  const anchor = trail[kept]?.parent.deref();
  if (!anchor) return undefined;
  const steps = trail.slice(0, kept + 1).reverse();
  const follow = (choose: (children: Element[], step: Step) => Element[]): Element[] =>
    steps
      .reduce(
        (found, step, level) =>
          found
            .flatMap((parent) => choose(elementsIn(parent), step))
            // A control's own class may be its state.
            .filter((each) =>
              level === kept ? step.mark.startsWith(`${each.localName}.`) : markOf(each) === step.mark,
            )
            .slice(0, MOST_CANDIDATES),
        [anchor],
      )
      .filter(fits);
  const [placed] = follow((children, { index }) => children.slice(index, index + 1));
  if (placed) return placed;
  const others = follow((children) => children);
  return others.length === 1 ? others[0] : undefined;
}
