// Both kinds of drag: HTML drag-and-drop, and pointer moves that a script follows.

import type { Protocol } from "devtools-protocol";
import { Failure } from "../../shared/failure";
import type { Point } from "../../shared/geometry";
import { refuseDeniedInput } from "../denied-frames";
import { tellObservers } from "../observers";
import { skipFrame } from "../tab/frames";
import { ignore, sleep } from "../time";
import { aimAt, mouse, pointInTop, Slipped } from "./pointer";
import type { Perform, Running } from "./running";
import { findTarget, lastingSelectorOf, type Target } from "./target";

const STEPS = 10;
const PAST_PX = 2;
/** Lists that follow the pointer look at it on a timer, so it rests before it lets go. */
const REST_MS = 150;
const HELD = { button: "left", buttons: 1, force: 0.5 };

async function dropPointOf(running: Running, target: Target): Promise<Point> {
  const inner = await running.work.tab.frames.call(target.frame, "dropPoint", target.handle);
  return ((await pointInTop(running, target.frame, inner, false)) as { point: Point }).point;
}

/** A list gives up an item's place only once the pointer has crossed its middle. */
function justPast(centre: Point, from: Point): Point {
  const beyond = (to: number, start: number) =>
    to + (Math.abs(to - start) > PAST_PX ? Math.sign(to - start) * PAST_PX : 0);
  return { x: beyond(centre.x, from.x), y: beyond(centre.y, from.y) };
}

export const drag: Perform = (running) =>
  running.on("any", async (source) => {
    const { work, op } = running;
    const { tab } = work;
    await tab.requireDebugger();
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
    // Bringing the goal in first leaves both in view, when they fit there.
    if (goal) await refuseDeniedInput(work, await dropPointOf(running, goal));
    const from = await aimAt(running, source, true);
    const shifted = { x: from.x + (op.dx ?? 0), y: from.y + (op.dy ?? 0) };
    await Promise.all([from, shifted].map((end) => refuseDeniedInput(work, end))).catch(async (error) => {
      await tab.frames.housekeep(source.frame, "disarmGuard");
      throw error;
    });
    const stateOf = () => tab.frames.call(source.frame, "dragState", source.handle).catch(skipFrame);
    const before = await stateOf();
    const landing = (goal ?? source).frame;
    await tab.frames.call(landing, "expectDrop");
    await tellObservers((observer) => observer.input?.(running.action, from));

    let data: Protocol.Input.DragData | undefined;
    const stop = tab.listen((method, params) => {
      if (method === "Input.dragIntercepted") data = (params as Protocol.Input.DragInterceptedEvent).data;
    });
    let at = from;
    let entered = false;
    const dragEvent = (type: string) => tab.send("Input.dispatchDragEvent", { type, ...at, data });
    async function moveTo(point: Point): Promise<void> {
      work.signal.throwIfAborted();
      at = point;
      if (!data) await mouse(tab, "mouseMoved", at, HELD);
      if (data) await dragEvent(entered ? "dragOver" : "dragEnter");
      entered = data !== undefined;
    }
    let dropped = false;
    try {
      await Promise.all([
        tab.send("Input.setInterceptDrags", { enabled: true }),
        mouse(tab, "mouseMoved", from),
        mouse(tab, "mousePressed", from, { ...HELD, clickCount: 1 }),
      ]);
      const verdict = await tab.frames.housekeep(source.frame, "disarmGuard");
      if (!verdict?.presses) throw new Slipped(source.name);
      const to = goal ? justPast(await dropPointOf(running, goal), from) : shifted;
      for (let step = 1; step <= STEPS; step++)
        await moveTo({ x: from.x + ((to.x - from.x) * step) / STEPS, y: from.y + ((to.y - from.y) * step) / STEPS });
      for (const _ of [1, 2]) {
        await sleep(REST_MS);
        await moveTo(to);
      }
      if (data) await dragEvent("drop");
      dropped = true;
    } finally {
      stop();
      if (data && !dropped) await dragEvent("dragCancel").catch(ignore);
      await mouse(tab, "mouseReleased", at, { button: "left", buttons: 0, clickCount: 1 }).catch(ignore);
      tab.send("Input.setInterceptDrags", { enabled: false }).catch(ignore);
    }
    await running.settle();
    const line = `dragged ${source.name} ${goal ? `to ${goal.name}` : `by ${op.dx ?? 0}, ${op.dy ?? 0}`}`;
    if (work.tab !== tab) return line;
    const taken = await tab.frames.call(landing, "tookDrop").catch(skipFrame);
    if ((await stateOf()) !== before || (taken && landing !== source.frame)) return line;
    if (taken) return `${line}; the page took the drop, but nothing moved`;
    if (landing !== source.frame && !data) return `${line}; look at the other frame to see what that did`;
    if (await tab.frames.call(source.frame, "isCanvas", source.handle))
      return `${line}; take a screenshot to see what the canvas did`;
    throw new Failure(
      "not_applied",
      `${source.name} was dragged but nothing moved; drag it by its handle, or to another place`,
    );
  });
