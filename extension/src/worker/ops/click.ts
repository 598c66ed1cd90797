// The ops that press and point: click, click_text, click_xy, hover and check.
import { Failure } from "../../shared/failure";
import { descend } from "../descend";
import { tellObservers } from "../observers";
import { TOP } from "../tab/frames";
import { ignore } from "../time";
import { memoryOf } from "../view/refs";
import { aimAt, clickAt, clickOn, mentioned, mouse } from "./pointer";
import type { Perform, Running } from "./running";
import type { Target } from "./target";

function verbOf({ op }: Running): string {
  const keys = op.modifiers?.length ? `${op.modifiers.join("+")}+` : "";
  const times = op.count === 2 ? "double-" : op.count && op.count > 2 ? `${op.count}× ` : "";
  return `${keys}${times}${op.button && op.button !== "left" ? `${op.button}-` : ""}clicked`;
}

async function clickTarget(running: Running, target: Target): Promise<string> {
  const { op } = running;
  const complete = await clickOn(running, target, op);
  // The browser opens these tabs by itself, with no word from the page.
  if (target.link && (op.button === "middle" || op.modifiers?.some((key) => key !== "Alt")))
    running.effects.expectTab();
  await running.settle();
  return complete
    ? `${verbOf(running)} ${target.name}`
    : `pressed ${target.name}; the page reacted to the press, so no click followed`;
}

export const click: Perform = (running) => running.on("click", (target) => clickTarget(running, target));

export const clickText: Perform = (running) =>
  running.on("click", (target) => clickTarget(running, target), { naming: { text: running.op.text ?? "" } });

const staleScreenshot = (): Failure =>
  new Failure("stale_ref", "the page has scrolled or changed since the last screenshot; take another first");

export const clickPoint: Perform = async (running) => {
  const { work, op } = running;
  const { frames } = work.tab;
  const now = await frames.call(TOP, "about");
  const shot = memoryOf(work).screenshot;
  if (
    shot &&
    (["document", "scrollX", "scrollY", "width", "height"] as const).some((fact) => shot[fact] !== now[fact])
  ) {
    throw staleScreenshot();
  }
  const point = { x: (op.x ?? 0) * (shot?.scale ?? 1), y: (op.y ?? 0) * (shot?.scale ?? 1) };
  if (point.x < 0 || point.y < 0 || point.x >= now.width || point.y >= now.height) {
    throw new Failure(
      "invalid_params",
      `${op.x}, ${op.y} is outside the ${Math.round(now.width / (shot?.scale ?? 1))} by ${Math.round(now.height / (shot?.scale ?? 1))} view; give a point in the screenshot`,
    );
  }
  const { frame, found: under, points } = await descend(work, point);
  await work.tab.requireDebugger();
  for (const [each, inner] of shot ? points : []) {
    if (await frames.call(each, "hasScrolledAt", work.call.run, inner)) throw staleScreenshot();
  }
  await running.begin(frame);
  await clickAt(running, point, op);
  await running.settle();
  return `${verbOf(running)} at ${op.x}, ${op.y}${under ? ` on ${mentioned(under)}` : ""}`;
};

export const hover: Perform = (running) =>
  running.on(
    "click",
    async (target) => {
      const { tab } = running.work;
      await tab.requireDebugger();
      const point = await aimAt(running, target);
      await tellObservers((observer) => observer.input?.(running.action, point));
      await mouse(tab, "mouseMoved", point);
      await running.settle();
      return `hovered over ${target.name}`;
    },
    { evenDisabled: true },
  );

export const check: Perform = (running) =>
  running.on("check", async (target) => {
    const { work, op } = running;
    const wanted = op.checked ?? true;
    const word = wanted ? "checked" : "unchecked";
    const tickOf = (of: Target) => work.tab.frames.call(of.frame, "tickOf", of.handle);
    const before = await tickOf(target);
    if (before.checked === undefined)
      throw new Failure("not_actionable", `${target.name} has no checked state; use click`);
    if (before.checked === wanted) return `${target.name} was already ${word}`;
    if (before.radio && !wanted)
      throw new Failure("value_refused", `${target.name} is a radio button; check another of its group instead`);
    const { tab } = work;
    const commits = tab.loading.commits;
    await clickOn(running, target);
    // A mixed box may go to either state first.
    if (before.checked === "mixed" && (await tickOf(target)).checked === !wanted) await clickOn(running, target);
    const [atOnce] = await Promise.all([tickOf(target).catch(ignore), running.settle()]);
    if (work.tab !== tab || tab.loading.commits > commits)
      return atOnce?.checked === wanted && !atOnce.recycled
        ? `${word} ${target.name}`
        : `clicked ${target.name}; the page left before it could be read back`;
    let after = await tickOf(target);
    const unread = `clicked ${target.name}, which moved or left the page before it could be read back`;
    if (after.recycled) return unread;
    if (!after.connected) {
      const successor = await running.successor("check");
      if (!successor) return unread;
      after = await tickOf(successor);
    }
    if (after.checked !== wanted)
      throw new Failure("not_applied", `${target.name} was clicked but is still not ${word}; see what the page says`);
    return `${word} ${target.name}`;
  });
