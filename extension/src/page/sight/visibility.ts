// The one rule of what a person can see: an element shows if it is painted now, or would be after scrolling.
// Whether something else lies over it is a matter for hit testing.
import {
  type Box,
  boxOutward,
  EVERYWHERE,
  encloses,
  grown,
  inverted,
  isEmpty,
  NOWHERE,
  overlaps,
  type Placement,
  plainBox,
  pointOutward,
  quadOutward,
} from "../../shared/geometry";
import { parentOf } from "../dom";
import { clipPathPoints, clipPoints } from "./cutouts";
import { awaitsLayout, containsPaint, holdsFixed, type Overflow, openingOf, overflowOf, stickingOf } from "./overflow";
import { areaOutline, imageOf, paintedBox } from "./painted";
import { contentPlacement, isDrawing, ownBox, placementOf, warps } from "./placement";
import { common, isSlit, placed, type Region, regionAround } from "./region";
import {
  narrowed,
  type Opening,
  outermostRoom,
  type Room,
  type Scroller,
  type Shutter,
  scrolled,
  shuttered,
  stuck,
} from "./room";

/** SVG elements whose content is painted only by reference, if at all. */
const DEFINITIONS = new Set("clipPath defs desc marker mask metadata pattern script style symbol title".split(" "));
/** Elements whose children are a fallback for what they draw themselves. */
const REPLACED = new Set(["audio", "canvas", "iframe", "video"]);
/** Inline elements that are boxes, and so can be moved or cut like a block. */
const SIZED = new Set([...REPLACED, "area", "embed", "img", "object"]);
const FLOWING = new Set(["inline", "table-cell", "table-row", "table-row-group"]);

interface Setting {
  opening?: Opening | undefined;
  /** Where walks keep what they meet, if they will meet it again. */
  kept?: Map<Element, Seen> | undefined;
}

/** How one element is seen. Each fact is worked out when first asked for, and is stale once the page's scripts run. */
export class Seen {
  readonly style: CSSStyleDeclaration;
  readonly display: string;
  /** It is not laid out, and nor is anything in it. Only then may a walk pass over its content. */
  readonly absent: boolean;
  private readonly tag: string;
  private readonly svg: boolean;
  /** A run of text or a part of a table. Most of a page is, so nothing is read that could hardly apply to one. */
  private readonly flows: boolean;
  #position?: string;
  #box?: Box;
  #overflow?: Overflow;
  #room?: Room;
  #inner?: Room;
  #cutout?: Region | null;
  #placement?: Placement;
  #warped?: boolean;
  #faded?: boolean;
  #whole?: boolean;
  #open?: boolean;
  #follows?: boolean;
  #contentVisibility?: string;
  #holdsFixed?: boolean;
  #legible?: boolean;

  constructor(
    readonly element: Element,
    readonly parent: Seen | undefined,
    private readonly setting: Setting,
  ) {
    this.style = getComputedStyle(element);
    this.display = this.style.display;
    this.tag = element.localName;
    this.svg = element instanceof SVGElement;
    this.flows = FLOWING.has(this.display) && !this.svg && !SIZED.has(this.tag);
    const undrawn = this.display === "none" || this.display === "" || (this.svg && DEFINITIONS.has(this.tag));
    this.absent = this.tag === "area" ? !parent || parent.absent : undrawn || !!parent?.omits(element);
  }

  /** The next step of a walk down the rendered tree. The parent of a map's area is its image. */
  child(element: Element): Seen {
    const { kept } = this.setting;
    let seen = kept?.get(element);
    if (!seen) {
      seen = new Seen(element, this, this.setting);
      // A walk meets an area both in its map and through its image.
      if (seen.tag !== "area") kept?.set(element, seen);
    }
    return seen;
  }

  /** Whether the element is painted, or can be scrolled to. One that does not show may hold others that do. */
  get shows(): boolean {
    return this.exposed && !this.faded;
  }

  /** As `shows`, but however transparent it is. */
  get exposed(): boolean {
    if (this.absent) return false;
    const holder = this.tag === "area" ? this.parent : this;
    if (holder?.style.visibility !== "visible") return false;
    if (this.display === "contents") return !isEmpty(this.room.reach);
    if (this.whole) return true;
    const { box } = this;
    const { reach } = this.room;
    // A box with no size paints nothing itself, but its content may run out of it.
    if (isEmpty(box))
      return overlaps(grown(box, 0.5), this.inner.reach) && this.element.checkVisibility() && !this.flattened;
    return !isSlit(common(this.outline, reach));
  }

  /** Whether a text node directly in this element can be read. */
  showsText(text: Text): boolean {
    this.#legible ??=
      this.style.visibility === "visible" && this.style.fontSize !== "0px" && !this.omits(text) && !this.faded;
    if (!this.#legible) return false;
    if (this.open) return true;
    const { reach } = this.inner;
    if (isEmpty(reach)) return false;
    if (!/\S/.test(text.data)) return true;
    const range = new Range();
    range.selectNode(text);
    return [...range.getClientRects()].some((line) => !isSlit(common(line, reach)));
  }

  /** Its bounds in the viewport, strokes included. */
  get box(): Box {
    this.#box ??=
      this.svg || this.tag === "area" ? paintedBox(this.element) : plainBox(this.element.getBoundingClientRect());
    return this.#box;
  }

  /** What its scrolling and clipping ancestors, and its own `clip-path`, leave open now. */
  get clip(): Region {
    return this.room.clip;
  }

  /** The same for its content. */
  get contentClip(): Region {
    return this.inner.clip;
  }

  /** Where it may lie and still be brought into view. */
  get reach(): Region {
    return this.room.reach;
  }

  /** The nearest box that scrolls it. */
  get scroller(): Scroller | undefined {
    return this.room.scroller;
  }

  get shutters(): Shutter[] {
    return this.room.shutters ?? [];
  }

  /** Whether only what escapes it, by being positioned, could show inside it. */
  get shut(): boolean {
    return isEmpty(this.inner.reach);
  }

  /** Whether its own `clip` or `clip-path` leaves nothing of it. */
  get cutAway(): boolean {
    return this.cutout !== null && isSlit(this.cutout);
  }

  /** For a frame that its ancestors hide in part: what they leave of it, in the frame's own coordinates. */
  get frameOpening(): Opening | undefined {
    const { clip, reach } = this.room;
    if (this.whole && !clip.outline && encloses(clip, this.box)) return undefined;
    const at = inverted(contentPlacement(this.element));
    const inward = (region: Region) => {
      const shown = common(region, this.outline);
      return isEmpty(shown) ? NOWHERE : placed(shown, at);
    };
    return { clip: inward(clip), reach: inward(reach) };
  }

  get position(): string {
    this.#position ??=
      this.display === "contents" || (this.svg && isDrawing(this.element)) ? "static" : this.style.position;
    return this.#position;
  }

  get overflow(): Overflow {
    this.#overflow ??= this.flows && this.display !== "table-cell" ? "visible" : this.findOverflow();
    return this.#overflow;
  }

  /** Whether it or an ancestor is fully transparent. */
  get faded(): boolean {
    this.#faded ??=
      (this.style.opacity === "0" && this.display !== "contents" && !this.fadesIn) ||
      (!!this.parent?.faded && !this.onTop);
    return this.#faded;
  }

  /** Its shape in the viewport, which is not its box once it is turned. */
  get outline(): Region {
    const { element } = this;
    if (element instanceof HTMLAreaElement) return regionAround(areaOutline(element));
    const boxed = element instanceof HTMLElement && (this.display !== "inline" || element.clientWidth > 0);
    return boxed && this.warped ? regionAround(quadOutward(ownBox(element, true), this.placement)) : this.box;
  }

  private findOverflow(): Overflow {
    const overflow = overflowOf(this.element, this.style, this.display);
    return overflow ?? (!this.flows && containsPaint(this.style, this.contentVisibility) ? "cut" : "visible");
  }

  private get contentVisibility(): string {
    this.#contentVisibility ??=
      this.flows || this.svg || this.display === "contents" ? "visible" : this.style.contentVisibility;
    return this.#contentVisibility;
  }

  /** Content that has begun to fade in, or waits to until it is scrolled to, is part of the page. */
  private get fadesIn(): boolean {
    const raises = ({ playState, effect }: Animation) =>
      playState === "running" &&
      effect instanceof KeyframeEffect &&
      effect.getKeyframes().some(({ opacity }) => opacity !== undefined) &&
      effect.getKeyframes().at(-1)?.opacity !== "0";
    if (this.element.getAnimations().some(raises)) return true;
    return this.style.transitionDuration !== "0s" && this.position !== "fixed" && this.box.top >= innerHeight;
  }

  /** Whether a child is left out of the layout by this element. */
  private omits(child: Node): boolean {
    const { element, tag } = this;
    if (this.absent || REPLACED.has(tag)) return true;
    if (tag === "object" && element instanceof HTMLObjectElement)
      return element.contentWindow !== null || element.type.startsWith("image/");
    if (tag === "details" && !element.hasAttribute("open")) return child !== element.querySelector(":scope>summary");
    return this.contentVisibility === "hidden";
  }

  /** Whether all of it is within reach. Most of a page is, and is spared any closer look. */
  private get whole(): boolean {
    this.#whole ??= this.follows || this.liesWithinReach();
    return this.#whole;
  }

  /** Whether what flows in it starts within reach too. */
  private get open(): boolean {
    const { element, overflow } = this;
    this.#open ??=
      this.whole &&
      (overflow === "visible" || (overflow === "scroll" && element.clientHeight > 1 && element.clientWidth > 1));
    return this.#open;
  }

  /** Whether it goes with its parent, as what flows does unless an edge may cut it off. */
  private get follows(): boolean {
    const { parent } = this;
    this.#follows ??= this.flows && !!parent?.open && (parent.follows || !parent.room.cut);
    return this.#follows;
  }

  private liesWithinReach(): boolean {
    const { reach } = this.room;
    return !reach.outline && !isEmpty(this.box) && encloses(reach, this.box);
  }

  private get flattened(): boolean {
    return this.warped && !isEmpty(ownBox(this.element, true));
  }

  /** A modal dialog or a popover is drawn above the page, free of its ancestors. */
  private get onTop(): boolean {
    return (this.position === "fixed" || this.position === "absolute") && this.element.matches(":modal,:popover-open");
  }

  private get warped(): boolean {
    this.#warped ??= warps(this.element, this.style) || (!!this.parent?.warped && !this.onTop);
    return this.#warped;
  }

  /** Its `box`, where that is the browser's own measure of it. */
  private get layoutBox(): Box | undefined {
    return this.svg || this.tag === "area" ? undefined : this.box;
  }

  private get placement(): Placement {
    this.#placement ??= placementOf(this.element, this.warped, this.layoutBox);
    return this.#placement;
  }

  private get room(): Room {
    this.#room ??= narrowed(this.roomGiven(), this.cutout);
    return this.#room;
  }

  /** A positioned box escapes the overflow of all ancestors short of its containing block, but not their cutouts. */
  private roomGiven(): Room {
    const { parent } = this;
    const position = this.flows ? "static" : this.position;
    if (parent && position === "sticky") return this.roomWhileSticking(parent);
    if (parent && position !== "absolute" && position !== "fixed") return parent.inner;
    const escaped: Seen[] = [];
    let holder = this.onTop ? undefined : parent;
    for (; holder && !holder.holds(position); holder = holder.onTop ? undefined : holder.parent) escaped.push(holder);
    return escaped.reduce(
      (room, each) => (each.cutout ? shuttered(room, each.cutout, each.scroller) : room),
      holder?.inner ?? outermostRoom(position === "fixed", this.setting.opening),
    );
  }

  /** Where the end of its sticking cannot be measured, it is taken to scroll like any other box. */
  private roomWhileSticking(parent: Seen): Room {
    const room = parent.inner;
    const { scroller } = room;
    if (!scroller || this.style.top === "auto" || !/^(block|flex)$/.test(parent.display) || parent.warped) return room;
    let port: Seen | undefined = parent;
    while (port && port.overflow !== "scroll") port = port.parent;
    if (port === parent || (port?.element ?? document.scrollingElement) !== scroller.box) return room;
    const sticking = stickingOf(this.element, this.style, parent.element, port?.element);
    return sticking ? stuck(room, scroller, sticking.rise, sticking.slack) : room;
  }

  private holds(position: string): boolean {
    if (position === "absolute" && this.position !== "static") return true;
    this.#holdsFixed ??= holdsFixed(this.element, this.style, this.display);
    return this.#holdsFixed;
  }

  /** What is left of it and of all in it by `clip` and `clip-path`, or by turning its back. Null if they leave all. */
  private get cutout(): Region | null {
    if (this.#cutout === undefined) this.#cutout = this.flows || this.display === "contents" ? null : this.findCutout();
    return this.#cutout;
  }

  private findCutout(): Region | null {
    const { element, style, position } = this;
    const { clipPath } = style;
    const clip = position === "absolute" || position === "fixed" ? style.clip : "auto";
    const stacked = position !== "static" || this.parent?.display === "grid";
    if (stacked && style.backfaceVisibility === "hidden" && this.facesAway()) return NOWHERE;
    if (clipPath === "none" && clip === "auto") return null;
    const own = ownBox(element, this.warped);
    const shapes = [
      clip === "auto" ? undefined : clipPoints(clip, own),
      clipPath === "none" ? undefined : clipPathPoints(element, clipPath, own),
    ].flatMap((points) => (points ? regionAround(points.map((point) => pointOutward(point, this.placement))) : []));
    return shapes.length ? shapes.reduce(common) : null;
  }

  private facesAway(): boolean {
    let turn = new DOMMatrix(this.style.transform);
    for (let at = this.parent; at?.style.transformStyle === "preserve-3d"; at = at.parent)
      turn = new DOMMatrix(at.style.transform).multiply(turn);
    return turn.inverse().m33 < 0;
  }

  /** The room of its content. */
  private get inner(): Room {
    this.#inner ??= this.overflow === "visible" ? this.room : this.roomBehindOpening();
    return this.#inner;
  }

  private roomBehindOpening(): Room {
    const { element, style, room, overflow } = this;
    if (isEmpty(room.reach)) return room;
    if (awaitsLayout(element, style)) return { ...room, reach: EVERYWHERE };
    const { placement } = this;
    const own = openingOf(element, style, ownBox(element, this.warped, this.layoutBox), overflow);
    const opening = this.warped ? regionAround(quadOutward(own, placement)) : boxOutward(own, placement);
    return overflow === "cut" ? narrowed(room, opening) : scrolled(room, opening, element, placement);
  }
}

/** Answers for single elements, and judges each ancestor once. Like a `Seen`, it serves one synchronous piece of work. */
export class Visibility {
  private readonly known = new Map<Element, Seen>();

  private readonly setting: Setting;

  constructor(opening?: Opening, keepsWalks = false) {
    this.setting = { opening, kept: keepsWalks ? this.known : undefined };
  }

  of(element: Element): Seen {
    let seen = this.known.get(element);
    if (!seen) {
      const parent = element instanceof HTMLAreaElement ? imageOf(element) : parentOf(element);
      seen = new Seen(element, parent ? this.of(parent) : undefined, this.setting);
      this.known.set(element, seen);
    }
    return seen;
  }
}

/** Set for as long as `judgingOnce` runs. */
let shared: Visibility | undefined;

/** Runs work that reads the page and does not change it, judging each element once however often it is asked about. */
export function judgingOnce<T>(work: () => T): T {
  if (shared) return work();
  shared = new Visibility(undefined, true);
  try {
    return work();
  } finally {
    shared = undefined;
  }
}

export const currentVisibility = (): Visibility => shared ?? new Visibility();

/** `within` is the part of this frame that those around it can show. */
export const seenOf = (element: Element, within?: Region): Seen =>
  (within ? new Visibility({ clip: within, reach: within }) : currentVisibility()).of(element);
