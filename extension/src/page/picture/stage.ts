// Scrolls a picture's subject past the view, and puts everything back. The subject is an element, all that a box
// scrolls, or a frame that holds either.
import { Failure } from "../../shared/failure";
import {
  areaOf,
  type Box,
  boxInward,
  boxOutward,
  intersect,
  isEmpty,
  type Placement,
  type Point,
  plainBox,
  shifted,
  UNMOVED,
} from "../../shared/geometry";
import { elementOf } from "../act/handles";
import { withoutOverlaidBars } from "../browser";
import { frameElement, frameIdOf } from "../frames";
import { isFrame } from "../model/controls";
import { mainScroller, rangeOf, scrolls, shownArea } from "../model/scrolling";
import { surfaceOf } from "../model/surface";
import { forgetWalk, visitsIn, walk } from "../model/walk";
import { travelOf } from "../sight/overflow";
import { contentPlacement, placementOf } from "../sight/placement";
import { isPanned, scrollOf, viewport } from "../sight/screen";
import { seenOf } from "../sight/visibility";
import { afterOwnScroll, beforeOwnScroll } from "../watch/changes";
import { nextFrame } from "../watch/quiet";
import { Landmarks } from "./landmarks";
import { Overrides } from "./overrides";
import { clearPinned, scrollersOf } from "./pinned";

/** A box or frame stands for its page if it fills this share of the view. */
const MAIN_SHARE = 0.25;
/** A page that scrolls by no more than its margins is a shell. */
const SLACK = 30;
/** A stage whose worker has gone ends by itself. */
const ABANDONED_MS = 20_000;

export interface Subject {
  handle?: string | undefined;
  /** A child frame that holds the real subject. */
  child?: number | undefined;
  /** All that the element scrolls, or with no element all of the page. */
  whole?: boolean | undefined;
}

/** In this frame's viewport. */
export interface StageView {
  subject: Box;
  /** Where the subject can show now. */
  open: Box;
  /** Where a child frame's coordinates lie. */
  at: Placement;
  /** Below this, the view has bars that belong at the picture's foot. */
  foot?: number | undefined;
  /** Whether anything was scrolled or put out of the way. */
  altered: boolean;
  /** Whether what showed in an earlier view has moved within the subject. */
  reflowed: boolean;
}

export const isPage = (box: Element): boolean => box === (document.scrollingElement ?? document.documentElement);
const ownPlacement = (box: Element): Placement => (isPage(box) ? UNMOVED : placementOf(box));

/** A scrolling box's opening, in its own coordinates. */
function portOf(box: Element): Box {
  if (isPage(box) && isPanned()) return viewport();
  const { left, top } = isPage(box) ? { left: 0, top: 0 } : { left: box.clientLeft, top: box.clientTop };
  return { left, top, right: left + box.clientWidth, bottom: top + box.clientHeight };
}

function scrollTo(box: Element, { x, y }: Point): void {
  if (!(isPage(box) && isPanned())) {
    box.scrollTo({ left: x, top: y, behavior: "instant" });
    return;
  }
  // A script pans a phone's screen only by scrolling something into view, so the root's margins make it that place.
  const [root, now, margins] = [document.documentElement, scrollOf(box), new Overrides()];
  const [own, place] = [root.getBoundingClientRect(), shifted(viewport(), { x: x - now.x, y: y - now.y })];
  const sides = [own.top - place.top, place.right - own.right, place.bottom - own.bottom, own.left - place.left];
  margins.set(root, { scrollMargin: sides.map((side) => `${side}px`).join(" "), scrollPadding: "0px" });
  root.scrollIntoView({ block: "start", inline: "start", behavior: "instant" });
  margins.clear();
}

class Stage {
  private readonly scrollers: Element[];
  private readonly places: (readonly [Element, Point])[];
  private readonly moved = new Set<Element>();
  private readonly unsnapped = new Overrides();
  private readonly unbarred = new Overrides();
  private readonly cleared = new Overrides();
  private readonly landmarks = new Landmarks();

  constructor(
    private readonly element: Element,
    private readonly whole: boolean,
  ) {
    const around = isPage(element) ? [] : scrollersOf(seenOf(element));
    this.scrollers = whole ? [element, ...around] : around;
    this.places = this.scrollers.map((box) => [box, scrollOf(box)] as const);
    if (whole && (rangeOf(element, "y") > 1 || scrolls(element, "x"))) this.moved.add(element);
    if (withoutOverlaidBars)
      for (const box of this.scrollers)
        this.unbarred.set(isPage(box) ? document.documentElement : box, withoutOverlaidBars);
    beforeOwnScroll();
  }

  get hasScrolled(): boolean {
    return this.moved.size > 0;
  }

  private get subject(): Box {
    const { element } = this;
    if (!element.isConnected)
      throw new Failure("stale_ref", "the element went away while it was pictured; look at the page again");
    if (!this.whole) {
      const { box, reach } = seenOf(element);
      return plainBox(intersect(isEmpty(box) ? contentBox(element) : box, reach));
    }
    const port = portOf(element);
    const { x, y } = travelOf(element, isPage(element) ? (document.body ?? element) : element)?.[0] ?? { x: 0, y: 0 };
    const [left, top] = isPage(element) ? [x, y] : [port.left + x, port.top + y];
    const across =
      scrolls(element, "x") || (isPage(element) && isPanned()) ? { left, right: left + element.scrollWidth } : port;
    const bottom = Math.max(port.bottom, top + element.scrollHeight);
    return boxOutward({ ...across, top, bottom }, ownPlacement(element));
  }

  private get open(): Box {
    const { element } = this;
    const screen = portOf(document.scrollingElement ?? document.documentElement);
    if (isPage(element)) return screen;
    const seen = seenOf(element);
    return plainBox(intersect(this.whole ? seen.contentClip : seen.clip, screen));
  }

  /** Scrolls as much of the box into view as fits, from its top left. Returns the part that then shows. */
  bring(box: Box): Box {
    let wanted = box;
    for (const scroller of this.scrollers) {
      const [at, port] = [ownPlacement(scroller), portOf(scroller)];
      const own = boxInward(wanted, at);
      const { scrollLeft, scrollTop } = scroller;
      const before = scrollOf(scroller);
      const left = own.left < port.left - 0.5 || own.right > port.right + 0.5 ? Math.floor(own.left - port.left) : 0;
      const top = own.top < port.top - 0.5 || own.bottom > port.bottom + 0.5 ? Math.floor(own.top - port.top) : 0;
      if (left || top) {
        this.unsnapped.set(isPage(scroller) ? document.documentElement : scroller, { scrollSnapType: "none" });
        scrollTo(scroller, { x: before.x + left, y: before.y + top });
      }
      const by = { x: scrollLeft - scroller.scrollLeft, y: scrollTop - scroller.scrollTop };
      const after = scrollOf(scroller);
      if (after.x !== before.x || after.y !== before.y) this.moved.add(scroller);
      wanted = boxOutward(intersect(shifted(own, by), portOf(scroller)), at);
    }
    return wanted;
  }

  /** The subject from this far into it on. */
  bringFrom(x: number, y: number): Box {
    const { subject } = this;
    return this.bring({ ...subject, left: subject.left + x, top: subject.top + y });
  }

  bringInFrame(box: Box): Box {
    return this.bring(boxOutward(box, contentPlacement(this.element)));
  }

  view(clear: boolean): StageView {
    const { element, whole, scrollers, moved, subject, open, cleared } = this;
    cleared.clear();
    forgetWalk();
    const reflowed = this.landmarks.haveMoved(subject);
    this.landmarks.note(element, subject, intersect(subject, open));
    const foot = clear ? clearPinned({ element, whole, scrollers, moved, subject, open }, cleared) : undefined;
    const at = isFrame(element) ? contentPlacement(element) : UNMOVED;
    return { subject, open, at, foot, altered: this.hasScrolled || cleared.any, reflowed };
  }

  end(): void {
    this.cleared.clear();
    for (const [box, place] of this.places) if (this.moved.has(box)) scrollTo(box, place);
    this.unsnapped.clear();
    this.unbarred.clear();
    forgetWalk();
  }
}

/** For an element with no box of its own, or whose content floats. */
function contentBox(element: Element): Box {
  const range = new Range();
  range.selectNodeContents(element);
  return range.getBoundingClientRect();
}

/** What scrolls a page's content: the page itself, or in an application's shell a box or a frame. */
export function mainPart(): Element {
  forgetWalk();
  const page = document.scrollingElement ?? document.documentElement;
  const walked = walk();
  const fills = (element: Element) => shownArea(element) >= MAIN_SHARE * areaOf(viewport());
  const scroller = mainScroller(walked.scrollers.filter(fills), "y");
  if (scroller || rangeOf(page, "y") > SLACK) return scroller ?? page;
  const frames = visitsIn(walked.root).filter(({ element, seen }) => isFrame(element) && seen.shows && fills(element));
  return frames.map(({ element }) => element).sort((a, b) => shownArea(b) - shownArea(a))[0] ?? page;
}

let current: { stage: Stage; timer?: number } | undefined;

function staged(): Stage {
  if (!current) throw new Failure("stale_ref", "the page was replaced while it was pictured; look at it again");
  clearTimeout(current.timer);
  current.timer = setTimeout(endStage, ABANDONED_MS);
  return current.stage;
}

async function endStage(): Promise<void> {
  const ending = current;
  current = undefined;
  clearTimeout(ending?.timer);
  if (!ending) return;
  ending.stage.end();
  // The scroll events come with the next frame.
  if (ending.stage.hasScrolled) await nextFrame();
  afterOwnScroll();
}

interface Staging {
  /** Set if the subject is a frame's page, which must be asked in turn. */
  inner?: { frameId: number | undefined };
  /** Whether it is a box within the page. */
  boxed: boolean;
}

async function beginStage({ handle, child, whole = false }: Subject): Promise<Staging> {
  await endStage();
  const named = handle === undefined ? undefined : elementOf(handle);
  const isRoot = named ? named.matches("html,body") : whole;
  let element = child === undefined ? named && (surfaceOf(named) ?? named) : frameElement(child);
  if (isRoot) element = mainPart();
  if (!element) throw new Failure("stale_ref", "the frame went away while it was pictured; look at the page again");
  const inside = (whole || isRoot) && child === undefined;
  const scrolling = isPage(element) || scrolls(element, "y") || scrolls(element, "x");
  current = { stage: new Stage(element, inside && scrolling) };
  staged();
  return { boxed: !isPage(element), ...(inside && isFrame(element) ? { inner: { frameId: frameIdOf(element) } } : {}) };
}

export const stageCalls = {
  beginStage,
  endStage,
  bringFrom: (x: number, y: number) => staged().bringFrom(x, y),
  bringInFrame: (box: Box) => staged().bringInFrame(box),
  stageView: (clear: boolean) => staged().view(clear),
};
