// Scrolling by script, or by the wheel where nothing scrolls natively.
import { Failure } from "../../shared/failure";
import { skipFrame, TOP } from "../tab/frames";
import { aimAt, mouse } from "./pointer";
import type { Perform, Running } from "./running";
import type { Target } from "./target";

const NOTHING_SCROLLS = "scrolled 0 px: nothing here scrolls";

async function scrollIn(running: Running, target?: Target): Promise<string> {
  const { work, op } = running;
  const { frames } = work.tab;
  let frame = target?.frame ?? TOP;
  if (!target) await running.begin();
  let outcome = await frames.call(frame, "scroll", target?.handle, op.dx, op.dy);
  while ("frameId" in outcome && outcome.frameId !== undefined) {
    frame = outcome.frameId;
    await running.effects.page.begin(frame);
    outcome = await frames.call(frame, "scroll", undefined, op.dx, op.dy);
  }
  if ("frameId" in outcome) return target && work.tab.attached ? turnWheel(running, target) : NOTHING_SCROLLS;
  await running.settle();
  const { dx, dy, position, range } = outcome;
  const moves = [
    dy && `${dy > 0 ? "down" : "up"} ${Math.abs(dy)} px`,
    dx && `${dx > 0 ? "right" : "left"} ${Math.abs(dx)} px`,
  ].filter(Boolean);
  const where = `${target ? `the box of ${target.name} is ` : ""}at ${position}/${range}`;
  return moves.length
    ? `scrolled ${moves.join(" and ")}; ${where}`
    : `scrolled 0 px: already at the ${(op.dy || op.dx || 0) < 0 ? "start" : "end"}; ${where}`;
}

/** Editors and maps move their content themselves, in answer to the wheel. */
async function turnWheel(running: Running, target: Target): Promise<string> {
  const { op, work } = running;
  const stateOf = () => work.tab.frames.call(target.frame, "dragState", target.handle).catch(skipFrame);
  const point = await aimAt(running, target).catch((error) =>
    error instanceof Failure && error.kind === "covered" ? undefined : Promise.reject(error),
  );
  const before = await stateOf();
  if (point)
    await mouse(work.tab, "mouseWheel", point, {
      deltaX: op.dx ?? 0,
      deltaY: op.dy ?? (op.dx === undefined ? 400 : 0),
    });
  await work.tab.frames.call(target.frame, "nextFrame");
  await running.settle();
  return (await stateOf()) === before
    ? NOTHING_SCROLLS
    : `turned the wheel over ${target.name}, which moves its own content by a distance that cannot be measured`;
}

export const scroll: Perform = (running) =>
  running.op.ref === undefined && running.op.selector === undefined
    ? scrollIn(running)
    : running.on("any", (target) => scrollIn(running, target), { evenDisabled: true });
