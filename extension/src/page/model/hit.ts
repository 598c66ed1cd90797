// Hit testing: where a click would really land.
import { areaOf, type Box, encloses, isEmpty, type Point } from "../../shared/geometry";
import { squash } from "../../shared/text";
import { closest, contains, parentOf, shadowOf } from "../dom";
import { areaAt } from "../sight/painted";
import { common, type Region } from "../sight/region";
import { reveal } from "../sight/reveal";
import { type Seen, seenOf } from "../sight/visibility";
import { declaredKind, isField, isToggle } from "./controls";
import { isShaped, spotsBeside, spotsIn, spotsOnShape } from "./spots";
import { wasInferred } from "./survey";

const MOST_COVERS = 3;
/** How far a point is kept from the edge of an odd shape, since input lands on whole pixels. */
const MARGIN = 1.5;

/** The innermost element at a point, inside shadow roots too. */
export function elementAt({ x, y }: Point): Element | null {
  let hit = document.elementFromPoint(x, y);
  for (let root = hit && shadowOf(hit); root; root = hit && shadowOf(hit)) {
    const within = root;
    let inner = within.elementFromPoint(x, y);
    // Slotted text answers as the host, though it is drawn in one of the root's elements.
    if (inner === hit) inner = within.elementsFromPoint(x, y).find((each) => each.getRootNode() === within) ?? null;
    if (!inner || inner === hit) break;
    hit = inner;
  }
  // Not every browser answers with an image map's area.
  return (hit instanceof HTMLImageElement && areaAt(hit, { x, y })) || hit;
}

/** A control, and the element that stands for it on screen. */
export interface Face {
  element: Element;
  surface: Element;
}

/** Whether a click on `hit` operates this control, and no other that is nested in it. */
export function reaches({ element, surface }: Face, hit: Element): boolean {
  if (element instanceof HTMLAreaElement) return hit === element;
  const owns = (at: Element) =>
    at === element || at === surface || (at instanceof HTMLLabelElement && at.control === element);
  const stop = closest(hit, (at) => owns(at) || declaredKind(at) !== undefined);
  if (stop && owns(stop)) return true;
  if (stop && contains(element, stop)) return isSameThing(element, stop);
  return (isField(element) || isToggle(element)) && !(stop && !contains(stop, element)) && decorates(hit, element);
}

/** A wrapper and the one control that fills it, such as a menu item and its link. */
function isSameThing(outer: Element, inner: Element): boolean {
  const text = squash(inner.textContent ?? "");
  if (text && text === squash(outer.textContent ?? "")) return true;
  if (declaredKind(outer) === "select" && isField(inner)) return true;
  return areaOf(inner.getBoundingClientRect()) > 0.8 * areaOf(outer.getBoundingClientRect());
}

/** A placeholder or a painted box that a widget lays over its own field. */
function decorates(hit: Element, field: Element): boolean {
  const wrapper = parentOf(field);
  if (!wrapper || !contains(wrapper, hit) || wrapper.getBoundingClientRect().height > 80) return false;
  const style = getComputedStyle(hit);
  return style.cursor === "pointer" || style.cursor === "text" || getComputedStyle(field).opacity === "0";
}

export type Reach = { point: Point } | { point?: undefined; cover: Element | null };

/** The element whose shape is the control's: its surface, unless that is the image of a map. */
const shapeOf = ({ element, surface }: Face): Element => (element instanceof HTMLAreaElement ? element : surface);

/** Tries points, and keeps what it met instead of the control. */
class Probe {
  readonly covers: Element[] = [];

  constructor(private readonly face: Face) {}

  readonly isFree = (point: Point): boolean => {
    const hit = elementAt(point);
    if (hit && reaches(this.face, hit)) return true;
    if (hit && !this.covers.includes(hit)) this.covers.push(hit);
    return false;
  };

  /** Beside an odd shape lies what is behind it, which is in nobody's way. */
  get obstacle(): Reach {
    return { cover: this.covers.find((cover) => !contains(cover, this.face.surface)) ?? this.covers[0] ?? null };
  }
}

/** Any point within `visible` at which the control is hit, or else what is in the way. */
export function reachOf(face: Face, seen: Seen, visible: Region): Reach {
  const probe = new Probe(face);
  const point = spotsOn(seen, common(seen.clip, visible), probe.covers).find(probe.isFree);
  return point ? { point } : probe.obstacle;
}

/** As `reachOf`, but the best point to press, or the best after `skip` others. */
export function freePoint(face: Face, visible: Region, skip = 0): Reach {
  const seen = seenOf(shapeOf(face));
  const probe = new Probe(face);
  const boxed = !isShaped(seen.element);
  let skipped = 0;
  let narrow: Point | undefined;
  for (const point of spotsOn(seen, common(seen.clip, visible), probe.covers).filter(probe.isFree)) {
    const roomy = (boxed && !probe.covers.length) || pointsAround(point).every(probe.isFree);
    if (roomy && !isOnInnerControl(face, point)) {
      if (skipped++ >= skip) return { point };
    } else narrow ??= point;
  }
  return narrow && !skip ? { point: narrow } : probe.obstacle;
}

/** A role-less control inside another, such as a chip's cross, is pressed only where the outer one leaves no room. */
function isOnInnerControl({ element, surface }: Face, point: Point): boolean {
  if (!surface.firstElementChild || isToggle(element) || !(declaredKind(element) || wasInferred(element))) return false;
  const hit = elementAt(point);
  const inner = hit && closest(hit, (at) => at === surface || wasInferred(at));
  if (!inner || inner === surface || !contains(surface, inner)) return false;
  // One that is most of a role-less control is its body.
  const share = areaOf(inner.getBoundingClientRect()) / areaOf(surface.getBoundingClientRect());
  return share < 0.5 || declaredKind(element) !== undefined;
}

/** Scrolls until a point of the control shows. `within` is the part of this frame that those around it can show. */
export function revealFace(face: Face, within?: Region): void {
  const seen = seenOf(shapeOf(face), within);
  const [point] = spotsOn(seen, seen.reach, []);
  if (point) reveal(seen, point);
}

const pointsAround = ({ x, y }: Point): Point[] =>
  [-MARGIN, MARGIN].flatMap((across) => [-MARGIN, MARGIN].map((down) => ({ x: x + across, y: y + down })));

/** `covers` grows as the points are tried. */
function* spotsOn(seen: Seen, open: Region, covers: Element[]): Generator<Point> {
  const { element } = seen;
  if (isEmpty(open)) return;
  if (isShaped(element)) {
    yield* spotsOnShape(seen, open);
    return;
  }
  const lines = element.getClientRects();
  const parts: Region[] = lines.length > 1 ? [...lines] : [seen.outline];
  for (const region of parts.map((part) => common(part, open)).filter((part) => !isEmpty(part))) {
    let hidden = false;
    for (const point of spotsIn(region)) {
      const known = covers.length;
      yield point;
      hidden = covers.slice(known).some((cover) => hidesAll(cover, element, region));
      if (hidden) break;
    }
    if (hidden) continue;
    for (const cover of covers.slice(0, MOST_COVERS)) yield* spotsBeside(region, cover.getBoundingClientRect());
  }
}

function hidesAll(cover: Element, surface: Element, box: Box): boolean {
  if (contains(cover, surface) || contains(surface, cover)) return false;
  const rects = cover.getClientRects();
  const whole = rects.length === 1 && rects[0] !== undefined && encloses(rects[0], box);
  return whole && areaOf(rects[0] as Box) > 4 * areaOf(box) && cover instanceof HTMLElement;
}
