// This document's child frames: which is which, and where each lies.

import {
  type Box,
  boundsOf,
  centreOf,
  encloses,
  intersect,
  isEmpty,
  type Placement,
  type Point,
  plainBox,
  pointOutward,
} from "../shared/geometry";
import { frameMark } from "../shared/marks";
import { toldFrameId } from "./browser";
import { isElement, shadowOf } from "./dom";
import { isFrame } from "./model/controls";
import { elementAt } from "./model/hit";
import { isPressable } from "./model/surface";
import { lastingSelector } from "./selectors/lasting";
import { contentPlacement } from "./sight/placement";
import type { Region } from "./sight/region";
import { reveal } from "./sight/reveal";
import { viewport } from "./sight/screen";
import { seenOf } from "./sight/visibility";
import { documentToken } from "./token";

export interface FrameFacts {
  /** The browser's id for the frame; undefined until the browser or the frame itself has told it. */
  frameId: number | undefined;
  host: string;
  at: Placement;
  /** The part of it that shows. */
  box: Box;
}

export const FRAMES = "iframe,frame,object,embed";

/** For as long as each frame lives. An `embed` does not tell its window. */
const known = { ids: new WeakMap<Window, number>(), embedWindows: new WeakMap<Element, Window>() };

const windowOf = (frame: Element): Window | undefined => {
  const inner = (frame as HTMLIFrameElement).contentWindow ?? known.embedWindows.get(frame);
  return inner?.closed ? undefined : inner;
};

const childWindows = (of: Window): Window[] => Array.from({ length: of.length }, (_, index) => of[index] as Window);

interface Introduction {
  /** The frame's place among its parent's, and how many those are. A frame in a shadow root has none. */
  index: number;
  count: number;
  document: string;
}

/** Where the browser does not say which element holds a frame, each frame finds itself among its parent's. */
function introduce(): Introduction {
  const siblings = childWindows(parent);
  return { index: siblings.indexOf(window), count: siblings.length, document: documentToken };
}

/** Returns the frames whose elements only the debugger can tell. */
function adopt(children: (Introduction & { frameId: number })[]): number[] {
  const held = new Set([...document.querySelectorAll(FRAMES)].map(windowOf));
  return children.flatMap(({ index, count, frameId }) => {
    const child = count === window.length && index >= 0 ? window[index] : undefined;
    if (child) known.ids.set(child, frameId);
    return index < 0 || (child && !held.has(child)) ? frameId : [];
  });
}

export function adoptElement(frame: Element, frameId: number): void {
  const inner = windowOf(frame) ?? childWindows(window).find((child) => known.ids.get(child) === frameId);
  if (!inner) return;
  known.ids.set(inner, frameId);
  if (frame instanceof HTMLEmbedElement) known.embedWindows.set(frame, inner);
}

export const frameIdOf = (frame: Element): number | undefined => {
  const inner = windowOf(frame);
  return toldFrameId(frame) ?? (inner && known.ids.get(inner));
};

/** Whether an element can hold a document. We enter only those that are frames. */
export const embeds = (element: Element): boolean => /^(i?frame|object|embed|fencedframe)$/.test(element.localName);

export const allFrames = (): HTMLIFrameElement[] => allEmbedding(document).filter(isFrame);

/** Every embedded document that shows, even one that the table leaves out as inert. */
const embedded = (): FrameFacts[] =>
  allEmbedding(document)
    .filter((element) => element.checkVisibility({ visibilityProperty: true }))
    .map((element) => frameFacts(element as HTMLIFrameElement));

function allEmbedding(root: Document | ShadowRoot): Element[] {
  const frames: Element[] = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
  for (let node = walker.nextNode(); node && isElement(node); node = walker.nextNode()) {
    const shadow = shadowOf(node);
    if (embeds(node)) frames.push(node);
    else if (shadow) frames.push(...allEmbedding(shadow));
  }
  return frames;
}

export function frameElement(frameId: number): HTMLIFrameElement | undefined {
  const holds = (frame: Element) => frameIdOf(frame) === frameId;
  return [...document.querySelectorAll<HTMLIFrameElement>(FRAMES)].find(holds) ?? allFrames().find(holds);
}

const addressOf = (frame: HTMLIFrameElement | HTMLObjectElement): string => ("data" in frame ? frame.data : frame.src);

export function frameFacts(frame: HTMLIFrameElement, clip = viewport()): FrameFacts {
  return {
    frameId: frameIdOf(frame),
    host: URL.parse(addressOf(frame))?.host ?? "",
    at: contentPlacement(frame),
    box: plainBox(intersect(frame.getBoundingClientRect(), intersect(clip, viewport()))),
  };
}

/** Whether something lies over a part of the box in which a frame shows. */
export function isOverlaid(frame: Element, box: Box): boolean {
  const corners = [box.left + 6, box.right - 6].flatMap((x) => [box.top + 6, box.bottom - 6].map((y) => ({ x, y })));
  return !isEmpty(box) && [centreOf(box), ...corners].some((point) => elementAt(point) !== frame);
}

/** For each point, whether it lands on the frame rather than on something over it. */
function landsOnFrame(frameId: number, points: Point[]): boolean[] {
  const frame = frameElement(frameId);
  return points.map((point) => encloses(viewport(), boundsOf([point])) && elementAt(point) === frame);
}

/** Another extension's frame, such as a password manager's menu, locks the debugger out of the tab. */
function evictForeignFrames(): void {
  for (const frame of allFrames()) if (addressOf(frame).startsWith("chrome-extension:")) frame.remove();
}

/** Collects the frames that a rendering meets, and gives the mark to write for each. */
export function markingFrames(): { frames: FrameFacts[]; mark: (frame: Element) => string } {
  const frames: FrameFacts[] = [];
  return { frames, mark: (frame) => frameMark(frames.push(frameFacts(frame as HTMLIFrameElement)) - 1) };
}

export const frameCalls = {
  introduce,
  adopt,
  embedded,
  landsOnFrame,
  evictForeignFrames,
  frame: (frameId: number) => {
    const element = frameElement(frameId);
    return element && { ...frameFacts(element), shown: isPressable(seenOf(element)) };
  },
  reachOfFrame: (frameId: number, within?: Region): Region | undefined => {
    const element = frameElement(frameId);
    return element && seenOf(element, within).frameOpening?.reach;
  },
  /** Scrolls until a point of a child frame shows, and returns it in this frame's coordinates. */
  revealInFrame: (frameId: number, point: Point, within?: Region): Point => {
    const element = frameElement(frameId);
    return element ? reveal(seenOf(element, within), pointOutward(point, contentPlacement(element))) : point;
  },
  frameSelector: (frameId: number) => {
    const element = frameElement(frameId);
    return element && lastingSelector(element);
  },
};
