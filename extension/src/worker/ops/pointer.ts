// Trusted pointer input, aimed through every frame around its target and checked as it lands.

import type { Verdict } from "../../page/act/guard";
import type { mention } from "../../page/act/locate";
import { Failure } from "../../shared/failure";
import { type Point, pointOutward } from "../../shared/geometry";
import { quote } from "../../shared/text";
import { refuseDeniedInput } from "../denied-frames";
import { tellObservers } from "../observers";
import { DocumentGone, TOP } from "../tab/frames";
import { LockedOut, type Tab } from "../tab/tab";
import { ignore, sleep } from "../time";
import { modifierBits } from "./keyboard";
import type { Running } from "./running";
import { waitUntil } from "./settle";
import type { Target } from "./target";

/** A cover is often on its way out, such as a fading backdrop. */
const COVER_PATIENCE_MS = 700;
const CLOSING_MS = 3000;
const BUTTON_BITS = { left: 1, right: 2, middle: 4 };

export interface Clicking {
  count?: number | undefined;
  button?: keyof typeof BUTTON_BITS | undefined;
  modifiers?: string[] | undefined;
}

/** The element went away before any input took effect, so it may be sought again. */
export class Slipped extends Failure {
  constructor(name: string) {
    super("stale_ref", `${name} keeps being replaced or moved, so it was not touched; wait for the page to calm down`);
  }
}

export const mentioned = ({ ref, tag, label }: ReturnType<typeof mention>): string =>
  [ref === undefined ? `<${tag}>` : `e${ref}`, label && quote(label)].join(" ").trim();

export function mouse(tab: Tab, type: string, { x, y }: Point, more: object = {}): Promise<unknown> {
  return tab.send("Input.dispatchMouseEvent", { type, x, y, ...more });
}

/** A point of a frame in the top viewport, or what hides it on the way there. */
export async function pointInTop(
  { work }: Running,
  frame: number,
  inner: Point,
  test = true,
): Promise<{ point: Point } | { cover: string | undefined }> {
  const { frames } = work.tab;
  let point = inner;
  for (const { child, parent } of await frames.stepsOut(frame)) {
    point = pointOutward(point, (await frames.placeOf(child, parent)).at);
    if (test && !(await frames.call(parent, "landsOnFrame", child, [point]))[0]) {
      const cover = await frames.call(parent, "under", work.call.run, point);
      return { cover: cover && mentioned(cover) };
    }
  }
  return { point };
}

/** Scrolls the target in and finds a free point on it, in the top viewport. */
export async function aimAt(running: Running, target: Target, guard = false): Promise<Point> {
  const { work } = running;
  const { frames } = work.tab;
  const patience =
    running.op.timeout_ms === undefined ? Math.min(running.until, Date.now() + COVER_PATIENCE_MS) : running.until;
  let cover: string | undefined;
  for (let hidden = 0; ; ) {
    work.signal.throwIfAborted();
    const options = { guard, centre: hidden === 1, skip: hidden > 2 ? (hidden - 2) % 8 : 0 };
    const around = options.centre ? (await frames.chain(target.frame)).slice(1) : [];
    await Promise.all(around.map((frame) => frames.call(frame, "beforeOwnScroll")));
    const aim = await frames.callFor(5000, target.frame, "aim", work.call.run, target.handle, options);
    if ("point" in aim) {
      // The browser routes input to a frame by where it was last drawn.
      if (aim.scrolled && target.frame !== TOP) for (const _ of [1, 2]) await frames.call(TOP, "nextFrame");
      if (aim.scrolled) {
        const outerFrames = (await frames.chain(target.frame)).slice(1);
        await Promise.all(outerFrames.map((frame) => frames.call(frame, "afterOwnScroll")));
      }
      const outer = await pointInTop(running, target.frame, aim.point);
      if ("point" in outer) return outer.point;
      if (guard) await frames.housekeep(target.frame, "disarmGuard");
      cover = outer.cover ?? cover;
      if (++hidden < 10) continue;
    } else if (aim.obstacle === "gone") throw new Slipped(target.name);
    else if (aim.obstacle === "covered") cover = mentioned(aim.cover);
    else if (aim.obstacle === "moving" && Date.now() >= running.until)
      throw new Failure("not_actionable", `${target.name} does not stop moving; wait, or stop what moves it`);
    else if (aim.obstacle === "moving") continue;
    if (Date.now() >= patience) {
      if (cover) throw new Failure("covered", `${target.name} is covered by ${cover}; close or move that first`);
      throw new Failure("not_actionable", `${target.name} cannot be brought into view; open what holds it first`);
    }
    await sleep(60);
  }
}

export async function clickAt(
  running: Running,
  point: Point,
  { count = 1, button = "left", modifiers = [] }: Clicking,
): Promise<void> {
  const { tab } = running.work;
  await refuseDeniedInput(running.work, point);
  await tellObservers((observer) => observer.input?.(running.action, point));
  const keys = { modifiers: modifierBits(modifiers) };
  const events = [mouse(tab, "mouseMoved", point, keys)];
  for (let clickCount = 1; clickCount <= count; clickCount++) {
    events.push(
      mouse(tab, "mousePressed", point, { ...keys, button, buttons: BUTTON_BITS[button], clickCount, force: 0.5 }),
      mouse(tab, "mouseReleased", point, { ...keys, button, buttons: 0, clickCount }),
    );
  }
  await Promise.all(events);
}

/** Clicks the target and nothing else. Returns false if the press did its work before a click could follow. */
export async function clickOn(running: Running, target: Target, how: Clicking = {}): Promise<boolean> {
  const { tab } = running.work;
  const point = await aimAt(running, target, true);
  const around = (await tab.frames.chain(target.frame)).slice(1);
  const { starts } = tab.loading;
  let verdicts: (Verdict | undefined)[] = [];
  let lockedOut = !tab.attached;
  try {
    await Promise.all(around.map((frame) => tab.frames.call(frame, "armGuard")));
    if (!lockedOut) await clickAt(running, point, how);
  } catch (error) {
    // The click may have closed its own popup. If the tab was no popup, the batch fails the op.
    if (error instanceof Failure && error.kind === "tab_closed") return true;
    if (!(error instanceof LockedOut)) throw error;
    lockedOut = true;
    // Events that were already on their way must arrive before they are counted, or the click could be made twice.
    await sleep(200);
  } finally {
    verdicts = await Promise.all(
      [target.frame, ...around].map((frame) => tab.frames.housekeep(frame, "disarmGuard").catch(ignore)),
    );
  }
  const [verdict] = verdicts;
  // No verdict means that the click took the document away.
  if (!verdict) {
    const left = () => tab.closed || tab.loading.starts > starts || target.frame !== TOP;
    // The browser tells of a closed tab some time after its page has gone.
    await waitUntil(running.work, Date.now() + CLOSING_MS, () => left() || tab.crashed);
    if (left()) return true;
    if (tab.crashed) throw tab.crashFailure();
    throw new Failure(
      "outcome_unknown",
      `the click on ${target.name} was sent, but the page did not say whether it landed; look before trying again`,
    );
  }
  const wanted = how.count ?? 1;
  if (verdict.clicks >= wanted) return true;
  if (lockedOut && !verdict.stopped && wanted === 1 && !how.modifiers?.length && (how.button ?? "left") === "left") {
    await tab.frames
      .call(target.frame, "untrustedClick", target.handle, verdict.presses > 0)
      .catch((error) => (error instanceof DocumentGone ? undefined : Promise.reject(error)));
    running.untrusted = true;
    return true;
  }
  if (lockedOut) throw new LockedOut();
  if (!verdict.presses && verdicts.some((each) => each?.stopped)) throw new Slipped(target.name);
  if (!verdict.presses)
    throw new Failure("not_applied", `the click did not reach ${target.name}; look at the page before trying again`);
  if (verdict.clicks)
    throw new Failure(
      "not_applied",
      `${target.name} got ${verdict.clicks} of ${wanted} clicks before it changed; the rest were withheld. Look at the page`,
    );
  if (verdict.press === "answered") return false;
  if (verdict.press === "displaced") throw new Slipped(target.name);
  throw new Failure(
    "not_applied",
    `${target.name} changed between press and release, so the click was withheld; look at the page and try again`,
  );
}
