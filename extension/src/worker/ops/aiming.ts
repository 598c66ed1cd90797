// Finds a free point on an element, through every frame around it.
import type { Aim } from "../../page/act/aim";
import type { Mention } from "../../page/act/locate";
import { Failure } from "../../shared/failure";
import { type Point, pointOutward } from "../../shared/geometry";
import { quote } from "../../shared/text";
import { TOP } from "../tab/frames";
import { passageTo } from "../tab/reveal";
import { sleep } from "../time";
import type { Work } from "../work";
import { type Exchange, Slipped } from "./exchange";
import type { Target } from "./target";

/** A cover is often on its way out, such as a fading backdrop. */
const COVER_PATIENCE_MS = 700;

export type Mark = Pick<Target, "handle" | "name">;

export const mentioned = ({ ref, tag, label }: Mention): string =>
  [ref === undefined ? `<${tag}>` : `e${ref}`, label && quote(label)].join(" ").trim();

export const outOfReach = (name: string, cover: string | undefined): Failure =>
  cover
    ? new Failure("covered", `${name} is covered by ${cover}; close or move that first`)
    : new Failure("not_actionable", `${name} cannot be brought into view; open what holds it first`);

/** A point of a frame in the top viewport, or what hides it on the way there. */
export async function pointInTop(
  work: Work,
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

async function beforeScrollingIn({ tab: { frames }, frame }: Exchange): Promise<void> {
  await Promise.all((await frames.chain(frame)).slice(1).map((outer) => frames.call(outer, "beforeOwnScroll")));
}

/** Tells the frames around this one that they have been scrolled for it, and waits until they are drawn so. */
async function afterScrollingIn({ tab: { frames }, frame }: Exchange): Promise<void> {
  if (frame === TOP) return;
  // The browser routes input to a frame by where it was last drawn.
  for (const _ of [1, 2]) await frames.call(TOP, "nextFrame");
  await Promise.all((await frames.chain(frame)).slice(1).map((outer) => frames.call(outer, "afterOwnScroll")));
}

/**
 * Scrolls the element in and finds a free point on it, in the top viewport.
 * `first` is a try that has been made already, and `guarded` makes ready for a press.
 */
export async function aimAt(
  exchange: Exchange,
  { handle, name }: Mark,
  { first, guarded = false }: { first?: Aim | undefined; guarded?: boolean },
): Promise<Point> {
  const { running, frame } = exchange;
  const { work, op, until } = running;
  const { frames } = exchange.tab;
  const patience = op.timeout_ms === undefined ? Math.min(until, Date.now() + COVER_PATIENCE_MS) : until;
  let cover: string | undefined;
  for (let hidden = 0, tried = first; ; tried = undefined) {
    work.signal.throwIfAborted();
    // Where the frames around hide the point: centre the element, then that very point, then try other points.
    const passage = hidden === 2 ? await passageTo(frames, frame) : undefined;
    const options = {
      centre: hidden === 1 || hidden === 2,
      within: passage?.reach,
      skip: hidden > 3 ? (hidden - 3) % 8 : 0,
    };
    if (options.centre) await beforeScrollingIn(exchange);
    const aim = tried ?? (await exchange.ask("aim", handle, options, guarded));
    if ("point" in aim) {
      await passage?.reveal(aim.point);
      if (aim.scrolled) await afterScrollingIn(exchange);
      const outer = await pointInTop(work, frame, aim.point);
      if ("point" in outer) return outer.point;
      if (guarded) await exchange.ask("verdict");
      cover = outer.cover ?? cover;
      if (++hidden < 11) continue;
    } else if (aim.obstacle === "gone") throw new Slipped(name);
    else if (aim.obstacle === "covered") cover = mentioned(aim.cover);
    else if (aim.obstacle === "moving" && Date.now() >= until)
      throw new Failure("not_actionable", `${name} does not stop moving; wait, or stop what moves it`);
    else if (aim.obstacle === "moving") continue;
    if (Date.now() >= patience) throw outOfReach(name, cover);
    await sleep(60);
  }
}

/** Where a point of the exchange's frame lies in the top viewport. A frame that is out of view is brought in. */
export async function placeOf(exchange: Exchange, inner: Point, name: string): Promise<Point> {
  const { running, tab, frame } = exchange;
  let outer = await pointInTop(running.work, frame, inner);
  if ("point" in outer) return outer.point;
  await beforeScrollingIn(exchange);
  await (await passageTo(tab.frames, frame)).reveal(inner);
  await afterScrollingIn(exchange);
  outer = await pointInTop(running.work, frame, inner);
  if ("point" in outer) return outer.point;
  throw outOfReach(name, outer.cover);
}
