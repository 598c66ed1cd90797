// Trusted pointer input, checked as it lands.
import { Failure } from "../../shared/failure";
import type { Point } from "../../shared/geometry";
import { refuseDeniedInput } from "../denied-frames";
import { type Clicking, LockedOut } from "../driver/driver";
import { tellObservers } from "../observers";
import { ignore, sleep, within } from "../time";
import { aimAt, type Mark } from "./aiming";
import { type Exchange, Slipped, unlessClosed, unlessGone } from "./exchange";

/** How many drawings can be on their way to the screen. A move of the pointer is delivered with the next. */
const DRAWINGS_UNDER_WAY = 3;
const MOST_DRAWINGS = 8;
/** A frame that hangs does not answer the pointer. */
const APPROACH_MS = 2000;

export const takenUnchecked = (input: string): Failure =>
  new Failure(
    "outcome_unknown",
    `the page took ${input} before it could be checked, so it may well have had its effect; look at the page before repeating it`,
  );

/** The last step before any input at a point. */
export async function clearFor(exchange: Exchange, point: Point, name: string): Promise<void> {
  const { work, action } = exchange.running;
  await refuseDeniedInput(work, point);
  await tellObservers((observer) => observer.input?.(action, point));
  if (exchange.leaving) throw new Slipped(name);
}

/**
 * A frame in another process that has just left the point would still get the press, until the page is drawn anew.
 * The pointer's arrivals show that it has been. Where none can be heard, as with a finger, waiting must do.
 */
async function awaitRoute(exchange: Exchange, point: Point): Promise<void> {
  const { tab } = exchange;
  const approach = tab.attached && tab.driver.input.approach;
  if (!approach) return;
  await exchange.ask("expectPointer");
  for (let drawings = 0, arrivals = 0; drawings < MOST_DRAWINGS && arrivals < DRAWINGS_UNDER_WAY; drawings++) {
    await within(APPROACH_MS, approach(point).catch(ignore), ignore);
    arrivals = (await exchange.ask("awaitPointer")) ? arrivals + 1 : 0;
  }
}

export async function clearForPress(exchange: Exchange, point: Point, name: string): Promise<void> {
  await awaitRoute(exchange, point).catch(unlessGone);
  await clearFor(exchange, point, name);
}

const isPlain = ({ count, modifiers, button = "left", hold }: Clicking): boolean =>
  (count || 1) === 1 && !modifiers?.length && button === "left" && !hold;

/**
 * Clicks the element and nothing else, and settles. Returns false if the press did its work before a click could
 * follow. `aimed` is the point, where the hand is armed for the press already.
 */
export async function clickOn(exchange: Exchange, mark: Mark, how: Clicking = {}, aimed?: Point): Promise<boolean> {
  const { tab, running, receipt } = exchange;
  const { name } = mark;
  const point = aimed ?? (await aimAt(exchange, mark, { guarded: true }));
  const bystanders = await exchange.guardAround("presses");
  await clearForPress(exchange, point, name);
  Object.assign(receipt, { presses: 0, clicks: 0 });
  const dialogsMet = running.effects.dialogs.met;
  let lockedOut = !tab.attached;
  try {
    if (!lockedOut) await tab.driver.input.click(point, how).catch(unlessClosed);
  } catch (error) {
    if (!(error instanceof LockedOut)) throw error;
    lockedOut = true;
    // Events that were already on their way must arrive before they are counted, or the click could be made twice.
    await sleep(200);
  }
  const strays = Promise.all(bystanders.map((each) => each.exchange.ask("verdict").catch(ignore)));
  const verdict = await exchange.settling(exchange.ask("verdict"));
  const wanted = how.count ?? 1;
  if (!verdict) {
    // A tab that closed after the press alone may have been closed by anyone.
    if (receipt.clicks || (receipt.presses && !tab.closed)) return (receipt.clicks ?? 0) > 0;
    throw await exchange.unreceived(`the click on ${name}`, false);
  }
  if (verdict.clicks >= wanted) return true;
  if (verdict.unchecked) throw takenUnchecked(`the click on ${name}`);
  if (lockedOut && !verdict.stopped && isPlain(how)) {
    running.untrusted = true;
    await exchange.settling(exchange.ask("imitateClick", mark.handle, verdict.presses > 0));
    return true;
  }
  if (lockedOut) throw new LockedOut();
  if (!verdict.presses && [verdict, ...(await strays)].some((each) => each?.stopped)) throw new Slipped(name);
  if (!verdict.presses) throw await exchange.unreceived(`the click on ${name}`, true);
  if (verdict.clicks)
    throw new Failure(
      "not_applied",
      `${name} got ${verdict.clicks} of ${wanted} clicks before it changed; the rest were withheld. Look at the page`,
    );
  if (verdict.press === "answered") return false;
  if (verdict.press === "displaced") throw new Slipped(name);
  // A dialog that opens before the release is over takes the place of the click.
  if (running.effects.dialogs.met > dialogsMet) return false;
  throw new Failure(
    "not_applied",
    `${name} changed between press and release, so the click was withheld; see what the press alone did before trying again`,
  );
}

/** The points after `from`, at even distances. */
export const stepsBetween = (from: Point, to: Point, steps: number): Point[] =>
  Array.from({ length: steps }, (_, index) => ({
    x: from.x + ((to.x - from.x) * (index + 1)) / steps,
    y: from.y + ((to.y - from.y) * (index + 1)) / steps,
  }));

interface Grip {
  from: Point;
  name: string;
  byMouse: boolean;
  /** The error for a press that the frame did not hear. */
  unheard?: (answered: boolean) => Promise<Failure>;
}

/**
 * Presses where the hand's guard expects it, makes the moves once that has landed, and lets go whatever happens.
 * Returns whether the page made it an HTML drag-and-drop.
 */
export async function dragging(
  exchange: Exchange,
  { from, name, byMouse, unheard = (answered) => exchange.unreceived(`the press on ${name}`, answered) }: Grip,
  moves: (moveTo: (point: Point) => Promise<void>) => Promise<void>,
): Promise<boolean> {
  await clearForPress(exchange, from, name);
  const grab = exchange.tab.driver.input.grab(from, byMouse);
  let dropped = false;
  try {
    await grab.pressed;
    const verdict = await exchange.ask("verdict").catch(unlessGone);
    if (verdict?.stopped && !verdict.presses) throw new Slipped(name);
    if (!verdict?.presses) throw await unheard(verdict !== undefined);
    await moves(async (point) => {
      exchange.running.work.signal.throwIfAborted();
      if (exchange.leaving)
        throw new Failure("not_applied", `the page began to leave while ${name} was dragged; look at it`);
      await grab.moveTo(point);
    });
    dropped = true;
  } finally {
    await grab.release(dropped);
  }
  return grab.carriesData;
}
