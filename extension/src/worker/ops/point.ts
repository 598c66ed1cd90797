// Ops that start at a point of the last screenshot, or of the viewport, in place of an element.

import type { ArgsOf, HandName } from "../../page/act/hands";
import type { About } from "../../page/api";
import { Failure } from "../../shared/failure";
import type { Point } from "../../shared/geometry";
import { descend } from "../descend";
import { pointInViewport } from "../picture/points";
import { type Answer, TOP } from "../tab/frames";
import { memoryOf } from "../view/refs";
import type { Work } from "../work";
import { mentioned } from "./aiming";
import type { Exchange } from "./exchange";
import type { Armed, Running } from "./running";

interface Spot {
  /** In the top viewport, and in the innermost frame there. */
  point: Point;
  inner: Point;
  frame: number;
  under: Answer<"under">;
  /** The point as the op wrote it. */
  written: string;
  commits: number;
}

const staleScreenshot = (): Failure =>
  new Failure("stale_ref", "the page has scrolled or changed since the last screenshot; take another first");

type Screen = Pick<About, "document" | "width" | "height" | "scrollX" | "scrollY">;

export const hasScrolled = (then: Screen, now: Screen): boolean =>
  then.scrollX !== now.scrollX || then.scrollY !== now.scrollY;

/** The screen now, if the last screenshot still shows it. A wheel stays where it is while the page scrolls under it. */
export async function screenAsSeen(work: Work, evenScrolled = false): Promise<About> {
  const now = await work.tab.frames.call(TOP, "about");
  const shot = memoryOf(work).screenshot ?? now;
  const facts = ["document", "width", "height"] as const;
  if (facts.some((fact) => shot[fact] !== now[fact]) || (!evenScrolled && hasScrolled(shot, now)))
    throw staleScreenshot();
  return now;
}

/** Where the op's x and y lie, and what is there. */
export async function spotOf({ work, op: { x = 0, y = 0 } }: Running, evenScrolled = false): Promise<Spot> {
  const { frames, loading } = work.tab;
  const point = pointInViewport(work, { x, y }, await screenAsSeen(work, evenScrolled));
  const { commits } = loading;
  const { frame, found: under, points } = await descend(work, point);
  await work.tab.requireDriver();
  for (const [each, inner] of memoryOf(work).screenshot && !evenScrolled ? points : []) {
    if (await frames.call(each, "hasScrolledAt", work.call.run, inner)) throw staleScreenshot();
  }
  return { point, inner: points.get(frame) ?? point, frame, under, written: `${x}, ${y}`, commits };
}

/** Starts the op in the spot's frame. */
export async function armAt<Name extends HandName>(
  running: Running,
  spot: Spot,
  hand: Name,
  args: ArgsOf<Name>,
): Promise<Armed<Name>> {
  await running.announce();
  const armed = await running.within(spot.frame, hand, args);
  if (running.work.tab.loading.commits > spot.commits) throw staleScreenshot();
  return armed;
}

/** The error for input at a spot that its frame has no receipt of. */
export async function unreceivedAt(
  exchange: Pick<Exchange, "unreceived">,
  { under }: Spot,
  input: string,
  answered: boolean,
): Promise<Failure> {
  if (!under?.embeds) return exchange.unreceived(input, answered);
  return new Failure(
    "outcome_unknown",
    `${input} went into ${mentioned(under)}, whose inside cannot be read; take a screenshot to see what it did`,
  );
}
