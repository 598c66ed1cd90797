// One pass over what is in and near the viewport. Far-off parts of the page are never entered.
import {
  type Box,
  EVERYWHERE,
  gapBetween,
  intersect,
  isEmpty,
  overlaps,
  plainBox,
  widthOf,
} from "../../shared/geometry";
import { masksText } from "../aria/state";
import { childrenOf, isElement, isText, parentOf, shadowOf } from "../dom";
import { viewport } from "../sight/overflow";
import { observeRoot, stillness } from "../watch/mutations";
import { countControls } from "./census";
import { type ControlKind, declaredKind, hasEditContext, isFileInput, isFrame, isToggle } from "./controls";
import { elementAt } from "./hit";

const UNSEEN = new Set(["script", "style", "template", "noscript", "head", "option", "optgroup", "datalist", "br"]);
const LONG_LIST = 150;
const LIST_ENDS = 4;
const KEPT_MS = 30;
/** How many elements outside the view are visited, nearest first. */
const OUTSIDE_BUDGET = 350;

/** A visited element. */
export interface Visit {
  element: Element;
  rect: Box;
  /** What its scrolling and clipping ancestors leave visible. */
  clip: Box;
  cursor: string;
  kind: ControlKind | undefined;
  hidden: boolean;
  /** Whether it is positioned, and so may lie over other things. */
  floats: boolean;
  /** Its text nodes and visited children, in order. */
  content: (Visit | Text)[];
}

interface Clips {
  flow: Box;
  positioned: Box;
}

interface Deferred {
  visit: Visit;
  clips: Clips;
  gap: number;
}

export interface Walk {
  root: Visit;
  view: Box;
  /** The boxes that hide a part of their content, and those of them that a person can scroll. */
  clippers: Element[];
  scrollers: Element[];
  /** About how many controls lie in the parts not entered. */
  unvisited: number;
}

export interface WalkOptions {
  /** The part of the top viewport that this frame's coordinates cover. */
  view?: Box | undefined;
  /** Visit the whole page, except for those items of long lists that fail this test. */
  whole?: (item: Element) => boolean;
}

export { viewport };
export const isVisit = (item: Visit | Text): item is Visit => (item as Partial<Visit>).content !== undefined;

let latest: { walked: Walk; of: string; until: number } | undefined;

/** A page can move unheard, as through its style sheets, so no walk outlasts a call or the ops of a batch. */
export function forgetWalk(): void {
  latest = undefined;
}

/** One reply asks for the same walk two or three times in a row, so a walk serves for a moment. */
export function walk(options: WalkOptions = {}): Walk {
  const still = options.whole ? undefined : stillness();
  if (still === undefined) return new Walker(options).run();
  const of = still + JSON.stringify(options.view ?? viewport());
  if (latest?.of !== of || performance.now() > latest.until) {
    latest = { walked: new Walker(options).run(), of, until: performance.now() + KEPT_MS };
  }
  return latest.walked;
}

class Walker {
  private readonly view: Box;
  /** In a frame, what lies beyond its own viewport is out of its box rather than out of view. */
  private readonly outer = window === top ? EVERYWHERE : viewport();
  private readonly visits = new Map<Element, Visit>();
  private readonly clippers: Element[] = [];
  private readonly scrollers: Element[] = [];
  private deferred: Deferred[] = [];
  private unvisited = 0;
  /** While it lasts, elements outside the view are entered too. */
  private budget = 0;

  constructor(private readonly options: WalkOptions) {
    this.view = options.view ?? viewport();
  }

  run(): Walk {
    const start = document.documentElement;
    const root: Visit = {
      // A document that was opened and not written to has no element.
      element: start ?? document.createElement("html"),
      rect: this.view,
      clip: this.outer,
      cursor: "",
      kind: undefined,
      hidden: false,
      floats: false,
      content: [],
    };
    const first = start && this.visit(start, { flow: this.outer, positioned: this.outer });
    if (first) root.content.push(first);
    this.enterNearest();
    if (this.deferred.length || this.unvisited) this.enterStrays();
    for (const { visit } of this.deferred) this.unvisited += countControls(visit.element);
    return { root, view: this.view, clippers: this.clippers, scrollers: this.scrollers, unvisited: this.unvisited };
  }

  private visit(element: Element, clips: Clips): Visit | undefined {
    if (UNSEEN.has(element.localName)) return undefined;
    this.budget--;
    const style = getComputedStyle(element);
    const { display, position } = style;
    const rect = plainBox(element.getBoundingClientRect());
    const kind = declaredKind(element) ?? (widthOf(rect) < 1000 && hasEditContext(element) ? "fill" : undefined);
    const clip = position === "fixed" ? this.outer : position === "absolute" ? clips.positioned : clips.flow;
    const drawn = display === "contents" || element.checkVisibility();
    if (!drawn && !isToggle(element) && !isFileInput(element)) return undefined;
    const visit: Visit = {
      element,
      rect,
      clip,
      cursor: style.cursor,
      kind,
      hidden: style.visibility !== "visible",
      floats: position !== "static",
      content: [],
    };
    this.visits.set(element, visit);
    if (!drawn || isFrame(element) || element instanceof HTMLTextAreaElement) return visit;

    const flow = display === "inline" || display === "contents" ? clip : this.clipInside(visit, style);
    if (isEmpty(rect) && flow !== clip && !element.querySelector("textarea")) return visit;
    const inner = { flow, positioned: position === "static" ? clips.positioned : flow };
    const reach = intersect(this.view, clip);
    const inView = isEmpty(rect) || overlaps(rect, reach) || (flow === clip && this.spillsIntoView(visit, reach));
    if (inView || this.options.whole || this.budget > 0) this.enter(visit, inner);
    else if (element.firstChild || shadowOf(element))
      this.deferred.push({ visit, clips: inner, gap: gapBetween(rect, reach) });
    return visit;
  }

  /** Content may run on below a box of fixed height, as under `body { height: 100% }`. */
  private spillsIntoView({ element, rect }: Visit, reach: Box): boolean {
    return rect.top < reach.bottom && rect.top + element.scrollHeight > reach.top && rect.bottom <= reach.top;
  }

  private clipInside({ element, rect, clip }: Visit, style: CSSStyleDeclaration): Box {
    if (style.overflow === "visible" || element === document.documentElement) return clip;
    // The body's overflow belongs to the viewport, unless the root has its own.
    if (element === document.body && getComputedStyle(document.documentElement).overflow === "visible") return clip;
    const scrolls = element.scrollHeight > element.clientHeight + 1 || element.scrollWidth > element.clientWidth + 1;
    if (scrolls) this.clippers.push(element);
    if (scrolls && /auto|scroll/.test(style.overflow)) this.scrollers.push(element);
    return intersect(clip, rect);
  }

  private enter(visit: Visit, clips: Clips): void {
    const { element } = visit;
    const shadow = shadowOf(element);
    if (shadow) observeRoot(shadow);
    const parent = shadow ?? element;
    const slot = element.localName === "slot";
    if (slot || parent.childElementCount > LONG_LIST) {
      for (const node of slot ? childrenOf(element) : this.itemsNearView(parent, clips.flow))
        this.take(node, visit, clips);
    } else for (let node = parent.firstChild; node; node = node.nextSibling) this.take(node, visit, clips);
  }

  private take(node: Node, into: Visit, clips: Clips): void {
    const item = isText(node) ? /\S/.test(node.data) && node : isElement(node) && this.visit(node, clips);
    if (item) into.content.push(item);
  }

  /** The part of a long list that is near the view, found by bisection, with both of its ends. */
  private itemsNearView(parent: Element | ShadowRoot, clip: Box): Iterable<Node> {
    const { whole } = this.options;
    if (whole) return [...parent.childNodes].filter((node) => !isElement(node) || whole(node));
    const items = parent.children;
    const boxAt = (index: number): DOMRect | undefined => {
      for (let item = items[index] ?? null; item; item = item.nextElementSibling) {
        const box = item.getBoundingClientRect();
        if (box.height > 0) return box;
      }
      return undefined;
    };
    const tops = [0.05, 0.2, 0.4, 0.6, 0.8, 0.95].map((at) => boxAt(Math.floor(at * items.length))?.top ?? 1e9);
    if (tops.some((at, index) => at < (tops[index - 1] ?? at)) || tops[0] === tops[5]) return parent.childNodes;
    const firstWhere = (test: (box: DOMRect) => boolean): number => {
      let [low, high] = [0, items.length];
      while (low < high) {
        const middle = (low + high) >> 1;
        const box = boxAt(middle);
        if (!box || test(box)) high = middle;
        else low = middle + 1;
      }
      return low;
    };
    const reach = overlaps(this.view, clip) ? intersect(this.view, clip) : clip;
    const from = Math.max(0, firstWhere((box) => box.bottom > reach.top) - 8);
    const to = Math.min(items.length, firstWhere((box) => box.top > reach.bottom) + 8);
    const nodes: Node[] = [];
    let skipped = countControls(parent);
    for (let index = 0; index < items.length; index++) {
      if (index >= LIST_ENDS && index < from) index = from;
      if (index >= to && index < items.length - LIST_ENDS) index = items.length - LIST_ENDS;
      const item = items[index] as Element;
      skipped -= countControls(item) + Number(declaredKind(item) !== undefined);
      nodes.push(item);
      if (item.nextSibling && isText(item.nextSibling)) nodes.push(item.nextSibling);
    }
    this.unvisited += Math.max(0, skipped);
    return nodes;
  }

  private enterNearest(): void {
    const waiting = this.deferred.sort((a, b) => a.gap - b.gap);
    this.deferred = [];
    this.budget = OUTSIDE_BUDGET;
    for (const each of waiting) {
      if (this.budget > 0) this.enter(each.visit, each.clips);
      else this.deferred.push(each);
    }
  }

  /** Finds fixed bars, dialogs and menus whose parents lie far from the view. */
  private enterStrays(): void {
    const { left, top, right, bottom } = intersect(this.view, viewport());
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
    for (const hit of [...spots.map(([x, y]) => elementAt({ x, y })), document.activeElement]) {
      let stray: Element | undefined;
      let at = hit;
      for (; at && !this.visits.has(at); at = parentOf(at)) {
        if (/fixed|absolute|sticky/.test(getComputedStyle(at).position)) stray = at;
      }
      const host = at && this.visits.get(at);
      const found = stray && host && this.visit(stray, { flow: this.outer, positioned: this.outer });
      if (found) host.content.push(found);
    }
  }
}

/** The text nodes that a person can read in the view, in order. */
export function textsInView({ root, view }: Walk): Text[] {
  const texts: Text[] = [];
  const gather = (visit: Visit): void => {
    let shown: boolean | undefined;
    for (const item of visit.content) {
      if (isVisit(item)) gather(item);
      else {
        shown ??= showsOwnText(visit, view);
        if (shown) texts.push(item);
      }
    }
  };
  gather(root);
  return texts;
}

function showsOwnText({ element, rect, clip, hidden }: Visit, view: Box): boolean {
  if (hidden || (element instanceof HTMLDetailsElement && !element.open)) return false;
  const style = getComputedStyle(element);
  if (masksText(style)) return false;
  if (!element.checkVisibility({ opacityProperty: true })) return style.display === "contents";
  return rect.right - rect.left > 1 && overlaps(rect, intersect(view, clip));
}
