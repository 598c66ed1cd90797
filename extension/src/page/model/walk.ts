// One pass over what is in and near the viewport. Far-off parts of the page are never entered.
import { firstIndex } from "../../shared/bisect";
import { type Box, gapBetween, intersect, isEmpty, overlaps, widthOf } from "../../shared/geometry";
import { masksText } from "../aria/state";
import { childrenOf, closest, isElement, isText, shadowOf } from "../dom";
import { areasOf } from "../sight/painted";
import type { Opening } from "../sight/room";
import { viewport } from "../sight/screen";
import { currentVisibility, type Seen, Visibility } from "../sight/visibility";
import { observeRoot, stillness } from "../watch/mutations";
import { countControls } from "./census";
import { type ControlKind, declaredKind, hasEditContext, isFileInput, isFrame, isToggle } from "./controls";
import { floats, latelyChanged, likelyStrays, Sieve } from "./strays";

const UNSEEN = new Set(["script", "style", "template", "noscript", "head", "option", "optgroup", "datalist", "br"]);
const LONG_LIST = 150;
const LIST_ENDS = 4;
const KEPT_MS = 30;
/** How many elements outside the view are visited, nearest first. */
const OUTSIDE_BUDGET = 350;
/** On a large page, no further part is begun once this many controls have been met outside the view. */
const OUTSIDE_CONTROLS = 12;
/** How many more are sifted for what floats into view. */
const SIFTING_BUDGET = 2000;
const SIFTING_PER_CHANGE = 12;

/** A visited element. */
export class Visit {
  readonly element: Element;
  readonly rect: Box;
  readonly cursor: string;
  readonly kind: ControlKind | undefined;
  /** Its text nodes and visited children, in order. */
  readonly content: (Visit | Text)[] = [];

  constructor(readonly seen: Seen) {
    const { element } = seen;
    this.element = element;
    this.rect = seen.box;
    this.cursor = seen.style.cursor;
    this.kind = declaredKind(element) ?? (widthOf(this.rect) < 1000 && hasEditContext(element) ? "fill" : undefined);
  }
}

interface Deferred {
  visit: Visit;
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

interface WalkOptions {
  /** The part of the top viewport that this frame's coordinates cover. */
  view?: Box | undefined;
  opening?: Opening | undefined;
  /** Visit the whole page, except for those items of long lists that fail this test. */
  whole?: (item: Element) => boolean;
}

export const isVisit = (item: Visit | Text): item is Visit => item instanceof Visit;

let latest: { walked: Walk; of: string; until: number } | undefined;

/** A page can move unheard, as through its style sheets, so no walk outlasts a call or the ops of a batch. */
export function forgetWalk(): void {
  latest = undefined;
}

/** One reply asks for the same walk two or three times in a row, so a walk serves for a moment. */
export function walk(options: WalkOptions = {}): Walk {
  const still = options.whole ? undefined : stillness();
  if (still === undefined) return new Walker(options).run();
  const of = still + JSON.stringify([options.view ?? viewport(), options.opening]);
  if (latest?.of !== of || performance.now() > latest.until) {
    latest = { walked: new Walker(options).run(), of, until: performance.now() + KEPT_MS };
  }
  return latest.walked;
}

class Walker {
  private readonly view: Box;
  private readonly visibility: Visibility;
  private readonly visits = new Map<Element, Visit>();
  private readonly clippers: Element[] = [];
  private readonly scrollers: Element[] = [];
  private deferred: Deferred[] = [];
  /** Collapsed boxes, in which only what escapes them can show. */
  private readonly shut: Visit[] = [];
  private skipped = false;
  private controls = 0;
  private unvisited = 0;
  /** While it lasts, elements outside the view are entered too. */
  private budget = 0;

  constructor(private readonly options: WalkOptions) {
    this.view = options.view ?? viewport();
    this.visibility = options.opening ? new Visibility(options.opening) : currentVisibility();
  }

  run(): Walk {
    // A document that was opened and not written to has no root.
    const start = this.visibility.of(document.documentElement ?? document.createElement("html"));
    const root = this.visit(start) ?? new Visit(start);
    this.enterNearest();
    this.enterStrays();
    for (const { visit } of this.deferred) this.unvisited += countControls(visit.element);
    return { root, view: this.view, clippers: this.clippers, scrollers: this.scrollers, unvisited: this.unvisited };
  }

  private visit(seen: Seen): Visit | undefined {
    const { element, absent } = seen;
    this.budget--;
    if (absent && !isToggle(element) && !isFileInput(element)) return undefined;
    const visit = new Visit(seen);
    this.visits.set(element, visit);
    if (visit.kind && !absent) this.controls++;
    if (absent || isFrame(element) || element instanceof HTMLTextAreaElement) return visit;
    if (element instanceof HTMLImageElement) for (const area of areasOf(element)) this.take(area, visit);
    if (!element.firstChild && !shadowOf(element) && element.localName !== "slot") return visit;
    if (seen.shut) {
      this.shut.push(visit);
      return visit;
    }
    if (seen.overflow === "scroll") this.noteScrolling(seen);
    const { rect } = visit;
    const reach = intersect(this.view, seen.clip);
    const inView =
      !seen.parent ||
      isEmpty(rect) ||
      overlaps(rect, reach) ||
      (seen.overflow === "visible" && this.spillsIntoView(visit, reach));
    if (inView || this.options.whole || this.budget > 0) this.enter(visit);
    else this.deferred.push({ visit, gap: gapBetween(rect, isEmpty(reach) ? this.view : reach) });
    return visit;
  }

  /** Content may run on below a box of fixed height, as under `body { height: 100% }`. */
  private spillsIntoView({ element, rect }: Visit, reach: Box): boolean {
    return rect.top < reach.bottom && rect.top + element.scrollHeight > reach.top && rect.bottom <= reach.top;
  }

  private noteScrolling({ element, style }: Seen): void {
    if (element.scrollHeight <= element.clientHeight + 1 && element.scrollWidth <= element.clientWidth + 1) return;
    this.clippers.push(element);
    if (/auto|scroll/.test(style.overflow)) this.scrollers.push(element);
  }

  private enter(visit: Visit): void {
    const { element } = visit;
    const shadow = shadowOf(element);
    if (shadow) observeRoot(shadow);
    const parent = shadow ?? element;
    const slot = element.localName === "slot";
    if (slot || parent.childElementCount > LONG_LIST) {
      for (const node of slot ? childrenOf(element) : this.itemsNearView(parent, visit.seen.contentClip))
        this.take(node, visit);
    } else for (let node = parent.firstChild; node; node = node.nextSibling) this.take(node, visit);
  }

  private take(node: Node, into: Visit): void {
    if (isText(node)) {
      if (/\S/.test(node.data)) into.content.push(node);
    } else if (
      isElement(node) &&
      !UNSEEN.has(node.localName) &&
      (node.localName !== "area" || into.element.localName === "img")
    ) {
      this.adopt(into.seen.child(node), into);
    }
  }

  private adopt(seen: Seen, into: Visit): void {
    const visit = this.visit(seen);
    if (visit) into.content.push(visit);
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
    const firstWhere = (test: (box: DOMRect) => boolean): number =>
      firstIndex(items.length, (index) => {
        const box = boxAt(index);
        return !box || test(box);
      });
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
    this.skipped = true;
    this.unvisited += Math.max(0, skipped);
    return nodes;
  }

  private isLarge(): boolean {
    return this.skipped || document.getElementsByTagName("*").item(SIFTING_BUDGET) !== null;
  }

  private enterNearest(): void {
    const waiting = this.deferred.sort((a, b) => a.gap - b.gap);
    this.deferred = [];
    this.budget = OUTSIDE_BUDGET;
    const enough = waiting.length && this.isLarge() ? this.controls + OUTSIDE_CONTROLS : Number.POSITIVE_INFINITY;
    for (const each of waiting) {
      if (this.budget > 0 && this.controls < enough) this.enter(each.visit);
      else this.deferred.push(each);
    }
  }

  /** A positioned box may show wherever its parent is, and a widget may keep its field in a collapsed one. */
  private enterStrays(): void {
    const sieve = new Sieve(SIFTING_BUDGET);
    const strays = (element: Element) => {
      const inView = this.options.whole !== undefined || overlaps(element.getBoundingClientRect(), this.view);
      return inView && floats(element) && !this.visibility.of(element).shut;
    };
    const wanted = (element: Element) => element.matches("input,textarea,select") || strays(element);
    const large = this.deferred.length > 0 && this.isLarge();
    // What is adopted may add to either list.
    for (let shut = 0, far = 0; !sieve.spent; ) {
      const collapsed = this.shut[shut];
      const visit = collapsed ?? (large ? undefined : this.deferred[far++]?.visit);
      if (!visit) break;
      if (collapsed) shut++;
      this.budget = 0;
      for (const element of sieve.sift(visit.element, collapsed ? wanted : strays))
        this.adopt(this.visibility.of(element), visit);
    }
    if (!sieve.spent && !this.skipped && !large) return;
    for (const element of likelyStrays(this.view)) this.adoptAround(element);
    for (const element of latelyChanged().filter((each) => !this.visits.has(each))) {
      const found = strays(element) ? [element] : new Sieve(SIFTING_PER_CHANGE).sift(element, strays);
      for (const stray of found) this.adoptAround(stray);
    }
  }

  /** Visits the outermost positioned box around an element that shows, if the walk passed over it. */
  private adoptAround(element: Element): void {
    let stray: Seen | undefined;
    const holder = closest(element, (at) => {
      if (this.visits.has(at)) return true;
      const seen = this.visibility.of(at);
      if (/fixed|absolute|sticky/.test(seen.position) && overlaps(seen.box, this.view)) stray = seen;
      return false;
    });
    const into = holder && this.visits.get(holder);
    if (stray && into) this.adopt(stray, into);
  }
}

/** The visit and all those inside it, in order. */
export function visitsIn(visit: Visit, found: Visit[] = []): Visit[] {
  found.push(visit);
  for (const item of visit.content) if (isVisit(item)) visitsIn(item, found);
  return found;
}

/** The text nodes that a person can read in the view, in order. */
export function textsInView({ root, view }: Walk): Text[] {
  const texts: Text[] = [];
  const gather = (visit: Visit): void => {
    let inView: boolean | undefined;
    for (const item of visit.content) {
      if (isVisit(item)) gather(item);
      else {
        inView ??= hasTextInView(visit.seen, view);
        if (inView && visit.seen.showsText(item)) texts.push(item);
      }
    }
  };
  gather(root);
  return texts;
}

const hasTextInView = ({ box, clip, style, display }: Seen, view: Box): boolean =>
  (display === "contents" || overlaps(box, intersect(view, clip))) && !masksText(style);
