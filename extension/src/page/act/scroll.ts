// The hand of the op `scroll`: where to turn the wheel, and what it moved.

import { areaOf, type Box, centreOf, heightOf, intersect, isEmpty, type Point, pointAt } from "../../shared/geometry";
import { ancestorsOf, closest, contains } from "../dom";
import { allFrames, embeds } from "../frames";
import { isFrame } from "../model/controls";
import { elementAt } from "../model/hit";
import { type Axis, mainScroller, rangeOf, scrolls, shownArea } from "../model/scrolling";
import { walk } from "../model/walk";
import { scrollOf, viewport } from "../sight/screen";
import { afterOwnScroll, beforeOwnScroll, noteScroll, watchActivity } from "../watch/changes";
import { expectScroll, nextFrame } from "../watch/quiet";
import { hear } from "./events";
import { Hand } from "./hand";
import { faceOf, hold } from "./handles";
import { descendants, type Mention, mention } from "./locate";

/** Fractions of a box's width and height, from the centre outwards. */
const SPOTS = [0.5, 0.3, 0.7, 0.1, 0.9, 0.02, 0.97].flatMap((x) =>
  [0.5, 0.75, 0.25, 0.95, 0.05].map((y) => ({ x, y })),
);
/** What may take the wheel for itself, as maps, charts and number fields do. */
const TAKES_WHEEL = "canvas,svg,video,select,input,[role=application]";
const LONGEST_GLIDE_MS = 2000;
/** A glide may take this many frames over its last pixel. */
const CREEPING_FRAMES = 8;
const ARRIVAL_FRAMES = 20;

type Turn =
  | { point: Point; dx: number; dy: number }
  /** What scrolls is in this frame element. */
  | { frame: string }
  | { cover: Mention | undefined };

export interface Scrolled {
  heard: boolean;
  /** Whether the page handled the wheel itself. */
  taken: boolean;
  /** The box that moved, or else the one that was meant to. */
  box?: { dx: number; dy: number; position: number; range: number; atEnd: boolean };
}

const pageScroller = (axis: Axis): Element | undefined =>
  document.scrollingElement && scrolls(document.scrollingElement, axis) ? document.scrollingElement : undefined;

const holderOf = (element: Element, axis: Axis): Element | undefined =>
  closest(element, (at) => scrolls(at, axis)) ?? pageScroller(axis);

/** A grid or a pane often scrolls in an inner box that fills most of it. */
function scrollerFilling(element: Element, axis: Axis): Element | undefined {
  const least = 0.4 * areaOf(element.getBoundingClientRect());
  return [element, ...descendants(element)].find(
    (each) => scrolls(each, axis) && areaOf(each.getBoundingClientRect()) > least,
  );
}

const boxOf = (element: Element): Box =>
  element === document.scrollingElement ? viewport() : intersect(element.getBoundingClientRect(), viewport());

function spotIn(box: Box, suits: (hit: Element) => boolean): Point | undefined {
  if (isEmpty(box)) return undefined;
  return SPOTS.map(({ x, y }) => pointAt(box, x, y)).find((point) => {
    const hit = elementAt(point);
    return hit !== null && suits(hit);
  });
}

/** Whether the wheel belongs on this element itself, rather than on any part of the box that holds it. */
function isSurface(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  const clips = getComputedStyle(element).overflow !== "visible";
  return (
    width >= 100 && height >= 100 && (clips || element.matches(TAKES_WHEEL) || element.querySelector("canvas") !== null)
  );
}

export class Wheeling extends Hand<{ dx: number | undefined; dy: number | undefined; at?: Point }> {
  private readonly axis: Axis = this.args.dx && !this.args.dy ? "x" : "y";
  private box: Element | undefined;
  private distance = { dx: 0, dy: 0 };
  /** Where each box under the wheel stood. */
  private readonly offsets = new Map<Element, Point>();
  private wheel: WheelEvent | undefined;
  private heldBack = false;
  private activity: number | undefined;

  /** Bringing the element into view would change the very distance that is asked for. */
  override check(): boolean {
    return false;
  }

  async arm(): Promise<Turn> {
    const { axis, args } = this;
    if (args.at) {
      this.box = holderOf(elementAt(args.at) ?? document.documentElement, axis);
      return this.turnAt(args.at);
    }
    const named = this.scene.target && faceOf(this.scene.target.element).surface;
    if (named && isFrame(named)) return { frame: hold(named) };
    const box = named ? (scrollerFilling(named, axis) ?? holderOf(named, axis)) : mainScroller(walk().scrollers, axis);
    const frame = named || box ? undefined : largestFrame();
    if (frame) return { frame: hold(frame) };
    this.box = box;
    const point = await this.bringIn(named);
    const middle = elementAt(centreOf(viewport()));
    if (!point && !named && middle && isFrame(middle)) return { frame: hold(middle) };
    if (!point) return { cover: middle ? mention(this.scene.run, coverOf(named ?? box) ?? middle) : undefined };
    return this.turnAt(point);
  }

  /** With no distance, it goes down by most of a screen. */
  private async turnAt(point: Point): Promise<Turn> {
    const { args, box } = this;
    const screen = Math.round(0.8 * Math.min(box?.clientHeight ?? innerHeight, heightOf(viewport())));
    this.distance = { dx: args.dx ?? 0, dy: args.dy ?? (args.dx === undefined ? screen : 0) };
    await this.listen(point);
    return { point, ...this.distance };
  }

  private async bringIn(named: Element | undefined): Promise<Point | undefined> {
    const { box } = this;
    const exact = named && (!box || contains(named, box) || isSurface(named)) ? named : undefined;
    const find = () => (named && this.spotOn(named)) ?? (exact ? undefined : this.spotInBox());
    const point = find();
    if (point) return point;
    beforeOwnScroll();
    const subject = exact ?? box ?? document.documentElement;
    if (subject !== document.scrollingElement) subject.scrollIntoView({ block: "center", behavior: "instant" });
    await nextFrame();
    await nextFrame();
    afterOwnScroll();
    return find();
  }

  private movesBox(hit: Element): boolean {
    return !embeds(hit) && holderOf(hit, this.axis) === this.box;
  }

  private spotOn(named: Element): Point | undefined {
    return spotIn(boxOf(named), (hit) => contains(named, hit) && this.movesBox(hit));
  }

  private spotInBox(): Point | undefined {
    const area = this.box ? boxOf(this.box) : viewport();
    const isPlain = (hit: Element) => this.movesBox(hit) && !closest(hit, (at) => at.matches(TAKES_WHEEL));
    return (this.box && spotIn(area, isPlain)) ?? spotIn(area, (hit) => this.movesBox(hit));
  }

  private async listen(point: Point): Promise<void> {
    const { signal } = this.scene;
    const note = (box: Element) => this.offsets.set(box, scrollOf(box));
    this.offsets.clear();
    for (const box of ancestorsOf(elementAt(point) ?? document.documentElement)) note(box);
    if (this.box) note(this.box);
    this.activity = watchActivity();
    hear(["wheel"], signal, (event) => {
      this.wheel = event;
      this.scene.tell({ arrived: true });
    });
    if (!this.isAtEnd() || (window === top && (!this.box || this.box === document.scrollingElement))) return;
    // A wheel that its box has no room for would go on to the box around it.
    const holdBack = (event: WheelEvent) => {
      this.heldBack ||= !event.defaultPrevented;
      event.preventDefault();
    };
    addEventListener("wheel", holdBack, { passive: false, signal });
    // The browser learns of such a listener when it next draws.
    await nextFrame();
    await nextFrame();
  }

  private isAtEnd(): boolean {
    const { box } = this;
    const hasRoom = (box: Element, axis: Axis, by: number) => {
      const position = scrollOf(box)[axis];
      const range = rangeOf(box, axis);
      // A box that runs right to left, or from the bottom up, counts from its far end.
      const { direction, flexDirection } = getComputedStyle(box);
      const reversed =
        position < 0 ||
        (axis === "y" ? flexDirection === "column-reverse" : direction === "rtl" || flexDirection === "row-reverse");
      const fromStart = reversed ? range + position : position;
      return by > 0 ? fromStart < range - 1 : by < 0 && fromStart >= 1;
    };
    return !box || !(hasRoom(box, "x", this.distance.dx) || hasRoom(box, "y", this.distance.dy));
  }

  /** For when the debugger is locked out, and there is no wheel. */
  imitate(): void {
    this.box?.scrollBy({ left: this.distance.dx, top: this.distance.dy, behavior: "instant" });
    this.scene.tell({ arrived: true });
  }

  /** The box that has moved, and by how much. */
  private moved(): [Element, Point] | undefined {
    const moves = [...this.offsets].map(([box, from]): [Element, Point] => {
      const { x, y } = scrollOf(box);
      return [box, { x: x - from.x, y: y - from.y }];
    });
    return moves.find(([, by]) => Math.abs(by.x) + Math.abs(by.y) >= 0.5);
  }

  /** Waits for the wheel to arrive and for what it moved to come to rest. */
  async rest(): Promise<void> {
    const state = () => JSON.stringify([...this.offsets.keys()].map(scrollOf));
    for (let frames = 0; frames < ARRIVAL_FRAMES && !this.moved(); frames++) {
      if (this.wheel && frames >= (this.isAtEnd() ? 2 : 6)) break;
      await nextFrame();
    }
    const end = performance.now() + LONGEST_GLIDE_MS;
    for (let last = "", turns = 0; last !== state() && performance.now() < end; turns++) {
      last = state();
      const frames = turns ? CREEPING_FRAMES : 2;
      await nextFrame();
      for (let still = 1; still < frames && last === state() && !this.hasGoneAllTheWay(); still++) await nextFrame();
    }
    if (!this.moved()) return;
    noteScroll();
    expectScroll();
  }

  private hasGoneAllTheWay(): boolean {
    const [, by] = this.moved() ?? [];
    return !by || Math.hypot(by.x - this.distance.dx, by.y - this.distance.dy) < 1;
  }

  finish(): Scrolled {
    const { axis, wheel } = this;
    const [box = this.box, by] = this.moved() ?? [];
    const taken =
      wheel !== undefined && ((wheel.defaultPrevented && !this.heldBack) || this.activity !== watchActivity());
    if (!box) return { heard: wheel !== undefined, taken };
    const position = Math.abs(Math.round(scrollOf(box)[axis]));
    const [dx, dy] = [Math.round(by?.x ?? 0), Math.round(by?.y ?? 0)];
    return {
      heard: wheel !== undefined || by !== undefined,
      taken,
      box: { dx, dy, position, range: rangeOf(box, axis), atEnd: this.isAtEnd() },
    };
  }
}

const largestFrame = (): Element | undefined =>
  allFrames()
    .filter((frame) => shownArea(frame) > 0.2 * areaOf(viewport()))
    .sort((a, b) => shownArea(b) - shownArea(a))[0];

function coverOf(element: Element | undefined): Element | null {
  const box = element && boxOf(element);
  return box && !isEmpty(box) ? elementAt(centreOf(box)) : null;
}
