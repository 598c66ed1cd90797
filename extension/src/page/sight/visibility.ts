// The one rule of what a person can see: an element shows if it is painted now, or would be after scrolling.
// Whether something else lies over it is a matter for hit testing.
import {
  type Box,
  centreOf,
  EVERYWHERE,
  encloses,
  grown,
  inverted,
  isEmpty,
  NOWHERE,
  overlaps,
  type Placement,
  type Point,
  pointOutward,
  quadOutward,
} from "../../shared/geometry";
import { parentOf } from "../dom";
import { clipPathPoints, clipPoints } from "./cutouts";
import { awaitsLayout, holdsFixed, type Overflow, openingOf, overflowOf, travelOf, viewport } from "./overflow";
import { areaOutline, imageOf, paintedBox } from "./painted";
import { contentPlacement, isDrawing, ownBox, placementOf, warps } from "./placement";
import { common, isSlit, outlineOf, type Region, regionAround, swept } from "./region";

/** SVG elements whose content is painted only by reference, if at all. */
const DEFINITIONS = new Set("clipPath defs desc marker mask metadata pattern script style symbol title".split(" "));
/** Elements whose children are a fallback for what they draw themselves. */
const REPLACED = new Set(["audio", "canvas", "iframe", "video"]);
/** Boxes that stay within their parent unless they are positioned. */
const FOLLOWERS = /^(inline|table-(cell|row.*))$/;

/** The part of a frame that shows now, and the part that scrolling the frames around it could show. */
export interface Opening {
  clip: Region;
  reach: Region;
}

/** The room that a box has to show in. */
interface Room {
  /** What the boxes around it leave open now, the viewport aside. */
  clip: Region;
  /** Where it may lie and still be brought into view. */
  reach: Region;
  /** Set where content may run out of reach: behind an edge that does not scroll. */
  cut: boolean;
}

const NO_ROOM: Room = { clip: NOWHERE, reach: NOWHERE, cut: true };

/** How one element is seen. Each fact is worked out when first asked for, and is stale once the page's scripts run. */
export class Seen {
  readonly style: CSSStyleDeclaration;
  readonly display: string;
  /** It is not laid out, and nor is anything in it. Only then may a walk pass over its content. */
  readonly absent: boolean;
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
  #skips?: boolean;
  #holdsFixed?: boolean;
  #legible?: boolean;

  constructor(
    readonly element: Element,
    readonly parent: Seen | undefined,
    private readonly opening: Opening | undefined = parent?.opening,
  ) {
    this.style = getComputedStyle(element);
    this.display = this.style.display;
    const undrawn = this.display === "none" || this.display === "";
    this.absent =
      element instanceof HTMLAreaElement
        ? !parent || parent.absent
        : undrawn || (element instanceof SVGElement && DEFINITIONS.has(element.localName)) || !!parent?.omits(element);
  }

  /** The next step of a walk down the rendered tree. The parent of a map's area is its image. */
  child(element: Element): Seen {
    return new Seen(element, this);
  }

  /** Whether the element is painted, or can be scrolled to. One that does not show may hold others that do. */
  get shows(): boolean {
    return this.exposed && !this.faded;
  }

  /** As `shows`, but however transparent it is. */
  get exposed(): boolean {
    if (this.absent) return false;
    const holder = this.element instanceof HTMLAreaElement ? this.parent : this;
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
    if (this.whole && (this.overflow === "visible" || (this.overflow === "scroll" && !isSlit(this.box)))) return true;
    const { reach } = this.inner;
    if (isEmpty(reach)) return false;
    if (!/\S/.test(text.data)) return true;
    const range = new Range();
    range.selectNode(text);
    return [...range.getClientRects()].some((line) => !isSlit(common(line, reach)));
  }

  /** Its bounds in the viewport, strokes included. */
  get box(): Box {
    this.#box ??= paintedBox(this.element);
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
      return isEmpty(shown) ? NOWHERE : regionAround(outlineOf(shown).map((point) => pointOutward(point, at)));
    };
    return { clip: inward(clip), reach: inward(reach) };
  }

  get position(): string {
    this.#position ??= this.display === "contents" || isDrawing(this.element) ? "static" : this.style.position;
    return this.#position;
  }

  get overflow(): Overflow {
    this.#overflow ??= overflowOf(this.element, this.style, this.display);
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

  /** Content that waits to fade in when it is scrolled to is part of the page. */
  private get fadesIn(): boolean {
    return this.style.transitionDuration !== "0s" && this.position !== "fixed" && this.box.top >= innerHeight;
  }

  /** Whether a child is left out of the layout by this element. */
  private omits(child: Node): boolean {
    const { element } = this;
    if (this.absent || REPLACED.has(element.localName)) return true;
    if (element instanceof HTMLObjectElement)
      return element.contentWindow !== null || element.type.startsWith("image/");
    if (element instanceof HTMLDetailsElement && !element.open)
      return child !== element.querySelector(":scope>summary");
    this.#skips ??=
      !FOLLOWERS.test(this.display) && this.display !== "contents" && this.style.contentVisibility === "hidden";
    return this.#skips;
  }

  /** Whether all of it is within reach. Most of a page is, and is spared any closer look. */
  private get whole(): boolean {
    this.#whole ??= this.followsParent() || this.liesWithinReach();
    return this.#whole;
  }

  private followsParent(): boolean {
    const { parent } = this;
    if (!parent || !FOLLOWERS.test(this.display) || this.element instanceof SVGElement) return false;
    return this.position === "static" && this.room === parent.room && !this.room.cut && parent.whole;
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

  private get placement(): Placement {
    this.#placement ??= placementOf(this.element, this.warped);
    return this.#placement;
  }

  private get room(): Room {
    this.#room ??= narrowed(this.roomGiven(), this.cutout);
    return this.#room;
  }

  /** A positioned box escapes the overflow of all ancestors short of its containing block, but not their cutouts. */
  private roomGiven(): Room {
    const { position, parent } = this;
    if (parent && position !== "absolute" && position !== "fixed") return parent.inner;
    const cutouts: (Region | null)[] = [];
    let holder = this.onTop ? undefined : parent;
    for (; holder && !holder.holds(position); holder = holder.onTop ? undefined : holder.parent)
      cutouts.push(holder.cutout);
    return cutouts.reduce(narrowed, holder?.inner ?? outermostRoom(position === "fixed", this.opening));
  }

  private holds(position: string): boolean {
    if (position === "absolute" && this.position !== "static") return true;
    this.#holdsFixed ??= holdsFixed(this.element, this.style, this.display);
    return this.#holdsFixed;
  }

  /** What is left of it and of all in it by `clip` and `clip-path`, or by turning its back. Null if they leave all. */
  private get cutout(): Region | null {
    if (this.#cutout === undefined) this.#cutout = this.display === "contents" ? null : this.findCutout();
    return this.#cutout;
  }

  private findCutout(): Region | null {
    const { element, style, position } = this;
    const { clipPath } = style;
    const clip = position === "absolute" || position === "fixed" ? style.clip : "auto";
    if (!FOLLOWERS.test(this.display) && style.backfaceVisibility === "hidden" && this.facesAway()) return NOWHERE;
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
    const own = openingOf(element, style, ownBox(element, this.warped), overflow);
    const behind = narrowed(room, regionAround(quadOutward(own, placement)));
    if (overflow === "cut" || behind === NO_ROOM) return behind;
    const centre = centreOf(own);
    const from = pointOutward(centre, placement);
    // A step of one pixel is scaled up, since under perspective a long one would not keep to its course.
    const outward = ({ x, y }: Point): Point => {
      const length = Math.hypot(x, y) || 1;
      const to = pointOutward({ x: centre.x + x / length, y: centre.y + y / length }, placement);
      return { x: (to.x - from.x) * length, y: (to.y - from.y) * length };
    };
    return { clip: behind.clip, reach: swept(behind.reach, travelOf(element, style).map(outward)), cut: room.cut };
  }
}

function narrowed(room: Room, opening: Region | null): Room {
  if (!opening) return room;
  const reach = common(room.reach, opening);
  return isSlit(reach) ? NO_ROOM : { clip: common(room.clip, opening), reach, cut: true };
}

function outermostRoom(fixed: boolean, opening: Opening | undefined): Room {
  const screen = opening ? common(viewport(), opening.reach) : viewport();
  // In a frame, what lies beyond its own viewport is out of its box rather than out of view.
  const clip = window === top ? EVERYWHERE : common(viewport(), opening?.clip ?? EVERYWHERE);
  const page = document.scrollingElement ?? document.documentElement;
  if (fixed || isEmpty(screen)) return { clip, reach: screen, cut: false };
  return { clip, reach: swept(screen, travelOf(page, getComputedStyle(document.body ?? page))), cut: false };
}

/** Answers for single elements, and judges each ancestor once. Like a `Seen`, it serves one synchronous piece of work. */
export class Visibility {
  private readonly known = new Map<Element, Seen>();

  constructor(private readonly opening?: Opening) {}

  of(element: Element): Seen {
    let seen = this.known.get(element);
    if (!seen) {
      const parent = element instanceof HTMLAreaElement ? imageOf(element) : parentOf(element);
      seen = new Seen(element, parent ? this.of(parent) : undefined, this.opening);
      this.known.set(element, seen);
    }
    return seen;
  }
}

export const seenOf = (element: Element): Seen => new Visibility().of(element);
