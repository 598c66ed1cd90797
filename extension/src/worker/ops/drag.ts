// Both kinds of drag: HTML drag-and-drop, and pointer moves that a script follows.

import { Failure } from "../../shared/failure";
import type { Point } from "../../shared/geometry";
import { refuseDeniedInput } from "../denied-frames";
import { skipFrame } from "../tab/frames";
import { aimAt, pointInTop } from "./aiming";
import { type Exchange, Slipped, unlessGone } from "./exchange";
import { clearFor } from "./pointer";
import type { Perform } from "./running";
import { findTarget, lastingSelectorOf, type Target } from "./target";

const STEPS = 10;
const PAST_PX = 2;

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

export const drag: Perform = (running) =>
  running.on("drag", undefined, { purpose: "any" }, async ({ exchange, target: source }) => {
    const { work, op } = running;
    const { tab } = work;
    await tab.requireDriver();
    const named = op.to !== undefined || op.to_text !== undefined;
    const goal = named
      ? await findTarget(
          work,
          { ref: op.to, text: op.to_text },
          { purpose: "any", until: running.until, evenDisabled: true },
        )
      : undefined;
    const selector = goal && work.call.trace ? await lastingSelectorOf(work, goal).catch(skipFrame) : undefined;
    if (selector) running.step.to_selector = selector;
    const landing =
      goal && goal.frame !== source.frame ? (await running.beside(goal.frame, "drag", undefined)).exchange : exchange;
    // Bringing the goal in first leaves both in view, when they fit there.
    if (goal) await refuseDeniedInput(work, await dropPointOf(landing, goal));
    const from = await aimAt(exchange, source, { guarded: true });
    const shifted = { x: from.x + (op.dx ?? 0), y: from.y + (op.dy ?? 0) };
    await Promise.all([refuseDeniedInput(work, shifted), exchange.ask("noteStart")]);
    await clearFor(exchange, from, source.name);

    const grab = tab.driver.input.grab(from);
    async function moveTo(point: Point): Promise<void> {
      work.signal.throwIfAborted();
      if (exchange.leaving)
        throw new Failure("not_applied", `the page began to leave while ${source.name} was dragged; look at it`);
      await grab.moveTo(point);
      if (goal) await exchange.ask("keepUp", false).catch(unlessGone);
    }
    let dropped = false;
    try {
      await grab.pressed;
      const verdict = await exchange.ask("verdict").catch(unlessGone);
      if (verdict?.stopped && !verdict.presses) throw new Slipped(source.name);
      if (!verdict?.presses) throw await exchange.unreceived(`the press on ${source.name}`, verdict !== undefined);
      const to = goal ? justPast(await dropPointOf(landing, goal), from) : shifted;
      for (let step = 1; step <= STEPS; step++)
        await moveTo({ x: from.x + ((to.x - from.x) * step) / STEPS, y: from.y + ((to.y - from.y) * step) / STEPS });
      for (const _ of [1, 2]) {
        await exchange.ask("keepUp", true).catch(unlessGone);
        await moveTo(to);
      }
      dropped = true;
    } finally {
      await grab.release(dropped);
    }
    await running.settle();
    const line = `dragged ${source.name} ${goal ? `to ${goal.name}` : `by ${op.dx ?? 0}, ${op.dy ?? 0}`}`;
    const finish = (end: Exchange<"drag">) => (end.left ? undefined : end.ask("finish").catch(unlessGone));
    const [there, here] = await Promise.all([finish(landing), finish(exchange)]);
    if (!here && !exchange.receipt.arrived && !landing.receipt.arrived)
      throw await exchange.unreceived("the drop", false);
    if (!here || here.moved || (there?.dropped && landing !== exchange)) return line;
    if (there?.dropped) return `${line}; the page took the drop, though it left that element where it was`;
    if (here.answered) return `${line}; the page answered the release, though it left that element where it was`;
    if (landing !== exchange && !grab.carriesData) return `${line}; look at the other frame to see what that did`;
    if (here.canvas) return `${line}; take a screenshot to see what the canvas did`;
    throw new Failure(
      "not_applied",
      `${source.name} was dragged but did not move, and the page did not answer the release; look at it, then drag by a handle or to another place`,
    );
  });
