// Scrolling, by a real wheel over what is to move.
import type { Scrolled } from "../../page/act/scroll";
import { Failure } from "../../shared/failure";
import { closedFrame } from "../descend";
import { TOP } from "../tab/frames";
import { mentioned, outOfReach, placeOf } from "./aiming";
import { type Exchange, unlessGone } from "./exchange";
import { armAt, spotOf } from "./point";
import { clearFor } from "./pointer";
import type { Armed, Perform } from "./running";

function lineOf({ running: { op } }: Exchange<"scroll">, { box, taken }: Scrolled, name: string | undefined): string {
  const moves = [
    box?.dy && `${box.dy > 0 ? "down" : "up"} ${Math.abs(box.dy)} px`,
    box?.dx && `${box.dx > 0 ? "right" : "left"} ${Math.abs(box.dx)} px`,
  ].filter(Boolean);
  const where = `${name ? `the box of ${name} is ` : ""}at ${box?.position}/${box?.range}`;
  if (moves.length) return `scrolled ${moves.join(" and ")}; ${where}`;
  const turned = `turned the wheel over ${name ?? "the page"}`;
  if (taken) return `${turned}, which took it itself, so there is no distance to measure`;
  if (!box) return `${turned}; nothing there scrolls`;
  if (box.atEnd) return `scrolled 0 px: already at the ${(op.dy || op.dx || 0) < 0 ? "start" : "end"}; ${where}`;
  throw new Failure(
    "not_applied",
    `${turned}, but its box stayed ${where}; it may snap back, so try a longer distance`,
  );
}

async function turnWheel({ exchange, ready }: Armed<"scroll">, name?: string): Promise<string> {
  const { running, tab } = exchange;
  if ("frame" in ready) {
    const frame = await tab.frames.heldIn(exchange.frame, ready.frame);
    if (frame === undefined) throw closedFrame({ x: 0, y: 0 });
    return turnWheel(await running.within(frame, "scroll", { dx: running.op.dx, dy: running.op.dy }), name);
  }
  const subject = name ?? (exchange.frame === TOP ? "the page" : "the frame");
  if (!("point" in ready)) throw outOfReach(subject, ready.cover && mentioned(ready.cover));
  const { dx, dy } = ready;
  if (!dx && !dy) {
    const { box } = await exchange.ask("finish");
    return box ? `scrolled 0 px, as asked; at ${box.position}/${box.range}` : `nothing scrolls in ${subject}`;
  }
  const point = await placeOf(exchange, ready.point, subject);
  await clearFor(exchange, point, subject);
  if (tab.attached) {
    // With no element the pointer stays where it is, so that what it holds open stays open.
    if (name) await tab.driver.input.move(point);
    await tab.driver.input.wheel(point, dx, dy);
  } else {
    running.untrusted = true;
    await exchange.ask("imitate");
  }
  await exchange.settling(exchange.ask("rest"));
  const outcome = exchange.left ? undefined : await exchange.ask("finish").catch(unlessGone);
  if (!outcome && exchange.receipt.arrived)
    return `turned the wheel over ${subject}; the page left before it could be measured`;
  if (!outcome || !(outcome.heard || running.untrusted))
    throw await exchange.unreceived("the wheel", outcome !== undefined);
  return lineOf(exchange, outcome, name);
}

export const scroll: Perform = async (running) => {
  const args = { dx: running.op.dx, dy: running.op.dy };
  if (running.namesElement)
    return running.on("scroll", args, { purpose: "any", evenDisabled: true }, (aimed) =>
      turnWheel(aimed, aimed.target.name),
    );
  if (running.op.x !== undefined) {
    const spot = await spotOf(running, true);
    if (spot.under?.embeds)
      throw new Failure(
        "not_actionable",
        `the inside of ${mentioned(spot.under)} cannot be measured; scroll beside it`,
      );
    return turnWheel(await armAt(running, spot, "scroll", { ...args, at: spot.inner }), `what is at ${spot.written}`);
  }
  await running.announce();
  return turnWheel(await running.within(TOP, "scroll", args));
};
