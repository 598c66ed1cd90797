// Brings an element into view, waits for it to hold still, and picks the point to press.

import { type Box, centreOf, intersect, isEmpty, type Point } from "../../shared/geometry";
import { ancestorsOf, closest, contains } from "../dom";
import { driftSince } from "../model/drift";
import { freePoint, revealFace } from "../model/hit";
import { ledgerOf, refuseDrift } from "../model/ledger";
import { surfaceOf } from "../model/surface";
import type { Region } from "../sight/region";
import { viewport } from "../sight/screen";
import { afterOwnScroll, beforeOwnScroll } from "../watch/changes";
import { lastMovedAt } from "../watch/motion";
import { nextFrame } from "../watch/quiet";
import { faceOf, type Held } from "./handles";
import { mention } from "./locate";
import { pointOnWords, scrollToWords } from "./words";

const STILLNESS_FRAMES = 40;

export interface AimOptions {
  /** Scroll even though the element shows in this frame, since the frame itself may not. */
  centre?: boolean;
  /** How many free points to pass over, when an outer frame covers them. */
  skip?: number;
  /** The part of this frame that those around it can show, where centring the element was not enough. */
  within?: Region | undefined;
}

export type Aim =
  | { point: Point; scrolled: boolean }
  | { obstacle: "gone" | "moving" | "unreachable" }
  | { obstacle: "covered"; cover: ReturnType<typeof mention> };

/** The aim at an element that needs neither scrolling nor waiting for, as most do. */
export function aimInPlace({ element, words, name, identity }: Held): Aim | undefined {
  const surface = element.isConnected && !words ? surfaceOf(element) : undefined;
  const point = surface && !mayBeMoving(surface) && freePoint({ element, surface }, viewport()).point;
  if (!point) return undefined;
  refuseDrift(name, element, identity);
  return { point, scrolled: false };
}

export async function aim(run: string, held: Held, options: AimOptions): Promise<Aim> {
  const { element, words } = held;
  const surface = element.isConnected ? surfaceOf(element) : undefined;
  if (!surface) return { obstacle: "gone" };
  const face = { element, surface };
  const { within } = options;
  const findPoint = () =>
    words ? pointOnWords(face, words, options.skip) : freePoint(face, within ?? viewport(), options.skip);
  let scrolled = false;
  let reach = options.centre ? undefined : findPoint();
  if (!reach?.point) beforeOwnScroll();
  // Other alignments get it out from under a sticky header or footer.
  for (const block of within ? (["exact"] as const) : (["center", "end", "start", "exact"] as const)) {
    if (reach?.point) break;
    const before = surface.getBoundingClientRect();
    const undo = block === "center" ? undefined : scrollMemo(surface);
    if (block === "exact") revealFace(face, within);
    else surface.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
    const movedWords = words !== undefined && scrollToWords(words);
    // An outer frame may have scrolled, which cannot be seen from here.
    const moved = options.centre === true || movedWords || !isSameBox(before, surface.getBoundingClientRect());

    if (moved) await nextFrame();
    scrolled ||= moved;
    if (moved && (!element.isConnected || driftSince(held.identity, element) !== "none")) {
      await nextFrame();
      afterOwnScroll();
      ledgerOf(run).followScroll(element);
      return { obstacle: "gone" };
    }
    reach = findPoint();
    if (!reach.point) undo?.();
  }
  if (scrolled || mayBeMoving(surface)) {
    const still = await holdsStill(surface);
    if (scrolled) afterOwnScroll();
    if (!still) return { obstacle: "moving" };
    reach = findPoint();
  }
  if (!element.isConnected || words?.some((range) => range.collapsed)) return { obstacle: "gone" };
  refuseDrift(held.name, element, held.identity);
  if (!reach?.point)
    return reach?.cover ? { obstacle: "covered", cover: mention(run, reach.cover) } : { obstacle: "unreachable" };
  return { point: reach.point, scrolled };
}

/** Returns a function that puts the element's scrolling ancestors back where they are now. */
function scrollMemo(element: Element): () => void {
  const places = Array.from(ancestorsOf(element), (at) => [at, at.scrollLeft, at.scrollTop] as const);
  return () => {
    for (const [box, left, top] of places)
      if (box.scrollLeft !== left || box.scrollTop !== top) box.scrollTo({ left, top, behavior: "instant" });
  };
}

const isSameBox = (a: Box, b: Box): boolean =>
  Math.abs(a.left - b.left) + Math.abs(a.top - b.top) + Math.abs(a.right - b.right) + Math.abs(a.bottom - b.bottom) <
  0.5;

function mayBeMoving(surface: Element): boolean {
  if (closest(surface, (at) => performance.now() - lastMovedAt(at) < 100)) return true;
  return document.getAnimations().some((animation) => {
    const target = (animation.effect as KeyframeEffect | null)?.target;
    return animation.playState === "running" && target && contains(target, surface);
  });
}

/** A control that only pulses in place never stops, but its centre does. */
async function holdsStill(surface: Element): Promise<boolean> {
  let last = centreOf(surface.getBoundingClientRect());
  for (let frames = 0, still = 0; frames < STILLNESS_FRAMES; frames++) {
    await nextFrame();
    const now = centreOf(surface.getBoundingClientRect());
    still = Math.hypot(now.x - last.x, now.y - last.y) < 0.25 ? still + 1 : 0;
    if (still === 2) return true;
    last = now;
  }
  return false;
}

/** Where to let go of a drag. The dragged thing may itself lie over the spot, so nothing is hit-tested. */
export async function dropPoint({ element, name, identity }: Held): Promise<Point> {
  if (element.isConnected && identity.label) refuseDrift(name, element, identity);
  const face = faceOf(element);
  if (!freePoint(face, viewport()).point) {
    face.surface.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    await nextFrame();
  }
  const rect = face.surface.getBoundingClientRect();
  const shown = intersect(rect, viewport());
  return centreOf(isEmpty(shown) ? rect : shown);
}
