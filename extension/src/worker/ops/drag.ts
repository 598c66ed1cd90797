// Both kinds of drag: HTML drag-and-drop, and pointer moves that a script follows.

import type { Dragged } from "../../page/act/drag";
import { Failure } from "../../shared/failure";
import type { Point } from "../../shared/geometry";
import { refuseDeniedInput } from "../denied-frames";
import { pointInViewport } from "../picture/points";
import { skipFrame, TOP } from "../tab/frames";
import { memoryOf } from "../view/refs";
import { aimAt, mentioned, pointInTop } from "./aiming";
import { type Exchange, unlessGone } from "./exchange";
import { armAt, hasScrolled, screenAsSeen, spotOf, unreceivedAt } from "./point";
import { dragging, stepsBetween } from "./pointer";
import type { Aimed, Perform, Running } from "./running";
import { findTarget, lastingSelectorOf, type Target } from "./target";

const STEPS = 10;
const PAST_PX = 2;
/** A path is filled in at about this distance, as far as its number of moves allows. */
const PATH = { stepPx: 15, moves: 200 };

/** Where a drag goes: to an element, which has its own exchange in another frame, or through points. */
type Route = { goal: Target; landing: Exchange<"drag"> } | { goal?: undefined; points: Point[] };

async function dropPointOf(landing: Exchange<"drag">, target: Target): Promise<Point> {
  const inner = await landing.ask("dropPoint", target.handle);
  return ((await pointInTop(landing.running.work, target.frame, inner, false)) as { point: Point }).point;
}

/** A list gives up an item's place only once the pointer has crossed its middle. */
function justPast(centre: Point, from: Point): Point {
  const beyond = (to: number, start: number) =>
    to + (Math.abs(to - start) > PAST_PX ? Math.sign(to - start) * PAST_PX : 0);
  return { x: beyond(centre.x, from.x), y: beyond(centre.y, from.y) };
}

async function goalOf(exchange: Exchange<"drag">): Promise<Route | undefined> {
  const { running } = exchange;
  const { work, op, until } = running;
  if (op.to === undefined && op.to_text === undefined) return undefined;
  const goal = await findTarget(work, { ref: op.to, text: op.to_text }, { purpose: "any", until, evenDisabled: true });
  const selector = work.call.trace ? await lastingSelectorOf(work, goal).catch(skipFrame) : undefined;
  if (selector) running.step.to_selector = selector;
  const beside = goal.frame === exchange.frame ? undefined : await running.beside(goal.frame, "drag", undefined);
  return { goal, landing: beside?.exchange ?? exchange };
}

/** A distance from a point is in the screenshot's pixels, as the point is. */
async function pointsFrom({ work, op, namesElement }: Running, from: Point): Promise<Route> {
  const scale = (!namesElement && memoryOf(work).screenshot?.scale) || 1;
  if (!Array.isArray(op.path))
    return { points: [{ x: from.x + (op.dx ?? 0) * scale, y: from.y + (op.dy ?? 0) * scale }] };
  const screen = await screenAsSeen(work);
  return { points: op.path.map((point) => pointInViewport(work, point, screen)) };
}

function movesThrough(points: Point[], from: Point): Point[] {
  if (points.length === 1) return stepsBetween(from, points[0] as Point, STEPS);
  return points.flatMap((to, index) => {
    const last = points[index - 1] ?? from;
    const steps = Math.min(Math.hypot(to.x - last.x, to.y - last.y) / PATH.stepPx, PATH.moves / points.length, STEPS);
    return stepsBetween(last, to, Math.max(1, Math.round(steps)));
  });
}

interface Carried {
  /** Undefined if the page has gone since. */
  here: Dragged | undefined;
  /** Set where the line has something to say of the drop. */
  drop: string | undefined;
}

async function carry(
  exchange: Exchange<"drag">,
  start: { from: Point; name: string; unheard?: (answered: boolean) => Promise<Failure> },
  route: Route,
): Promise<Carried> {
  const { running } = exchange;
  const { work } = running;
  const { from } = start;
  const landing = route.goal ? route.landing : exchange;
  const [byMouse] = await Promise.all([
    exchange.ask("noteStart"),
    ...(route.goal ? [] : route.points.map((point) => refuseDeniedInput(work, point))),
  ]);
  const carriesData = await dragging(exchange, { ...start, byMouse }, async (moveTo) => {
    const points = route.goal ? [justPast(await dropPointOf(landing, route.goal), from)] : route.points;
    const to = points.at(-1) as Point;
    if (route.goal) await refuseDeniedInput(work, to);
    for (const point of movesThrough(points, from)) {
      await moveTo(point);
      if (route.goal) await exchange.ask("keepUp", false).catch(unlessGone);
    }
    for (const _ of [1, 2]) {
      await exchange.ask("keepUp", true).catch(unlessGone);
      await moveTo(to);
      if (route.goal) await exchange.ask("keepUp", false).catch(unlessGone);
    }
  });
  await running.settle();
  const finish = (end: Exchange<"drag">) => (end.left ? undefined : end.ask("finish").catch(unlessGone));
  const [there, here] = await Promise.all([finish(landing), finish(exchange)]);
  if (!exchange.receipt.arrived && !landing.receipt.arrived && !here?.moved && (!here || !running.namesElement))
    throw await exchange.unreceived("the drop", here !== undefined);
  if (!here || here.moved || (there?.dropped && landing !== exchange)) return { here, drop: "" };
  if (there?.dropped) return { here, drop: "; the page took the drop, though it left that element where it was" };
  const unseen = landing !== exchange && !carriesData && !here.answered;
  return { here, drop: unseen ? "; look at the other frame to see what that did" : undefined };
}

function wayOf({ op }: Running, route: Route): string {
  if (route.goal) return `to ${route.goal.name}`;
  const last = Array.isArray(op.path) && op.path.at(-1);
  if (!last) return `by ${op.dx ?? 0}, ${op.dy ?? 0}`;
  return `${route.points.length > 1 ? `through ${route.points.length} points ` : ""}to ${last.x}, ${last.y}`;
}

const CANVAS = "; take a screenshot to see what the canvas did";

async function dragElement({ exchange, target: source }: Aimed<"drag">): Promise<string> {
  const { running, tab } = exchange;
  await tab.requireDriver();
  const toGoal = await goalOf(exchange);
  // Bringing the goal in first leaves both in view, when they fit there.
  if (toGoal?.goal) await refuseDeniedInput(running.work, await dropPointOf(toGoal.landing, toGoal.goal));
  const before = running.op.path && (await tab.frames.call(TOP, "about"));
  const from = await aimAt(exchange, source, { guarded: true });
  if (before && hasScrolled(before, await tab.frames.call(TOP, "about")))
    throw new Failure("stale_ref", `the page scrolled to show ${source.name}, and the path with it; look again first`);
  const route = toGoal ?? (await pointsFrom(running, from));
  const { here, drop } = await carry(exchange, { from, name: source.name }, route);
  const line = `dragged ${source.name} ${wayOf(running, route)}`;
  if (drop !== undefined) return line + drop;
  if (here?.answered) return `${line}; the page answered the release, though it left that element where it was`;
  if (here?.canvas) return line + CANVAS;
  // A path may draw on its element, or bring it back to where it was.
  if (running.op.path && here?.followed) return line;
  throw new Failure(
    "not_applied",
    `${source.name} was dragged but did not move, and the page did not answer the release; look at it, then drag by a handle or to another place`,
  );
}

/** No element is named that would have to move, so the page's receipt of the press and the release is the proof. */
async function dragFromPoint(running: Running): Promise<string> {
  const spot = await spotOf(running);
  const { point: from, written, under } = spot;
  const { exchange } = await armAt(running, spot, "drag", spot.inner);
  const route = (await goalOf(exchange)) ?? (await pointsFrom(running, from));
  // Finding the goal may have taken a while.
  await exchange.ask("guardAnywhere");
  const unheard = (answered: boolean) => unreceivedAt(exchange, spot, `the press at ${written}`, answered);
  const { here, drop } = await carry(exchange, { from, name: `the page at ${written}`, unheard }, route);
  const line = `dragged from ${written}${under ? ` on ${mentioned(under)}` : ""} ${wayOf(running, route)}`;
  if (drop !== undefined) return line + drop;
  if (here?.swiped) return `${line}; the browser took it as a swipe to scroll`;
  if (here?.canvas) return line + CANVAS;
  return here?.followed ? line : `${line}; the page received it, but nothing was seen to move or change`;
}

export const drag: Perform = (running) =>
  running.namesElement ? running.on("drag", undefined, { purpose: "any" }, dragElement) : dragFromPoint(running);
