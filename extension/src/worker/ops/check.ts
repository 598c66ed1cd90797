// Ticking and unticking.

import { Failure } from "../../shared/failure";
import { unread } from "./exchange";
import { clickOn } from "./pointer";
import type { Perform } from "./running";
import { moveOn } from "./uncommitted";

export const check: Perform = (running) => {
  const wanted = running.op.checked ?? true;
  const word = wanted ? "checked" : "unchecked";
  return running.on("check", { wanted }, { purpose: "check" }, async ({ exchange, target, ready, point }) => {
    const { name } = target;
    if (ready.obstacle === "no state") throw new Failure("not_actionable", `${name} has no checked state; use click`);
    if (ready.obstacle === "radio")
      throw new Failure("value_refused", `${name} is a radio button; check another of its group instead`);
    if (ready.obstacle) {
      await moveOn(running);
      return `${name} was already ${word}`;
    }
    const readTick = exchange.readingBack(() => exchange.ask("tick"));
    await clickOn(exchange, target, {}, point);
    // A mixed box may go to either state first.
    if (ready.mixed && (await readTick())?.checked === !wanted) await clickOn(exchange, target);
    let after = await readTick();
    if (!after)
      return exchange.receipt.checked === wanted
        ? `${word} ${name}`
        : `clicked ${name}; the page left before it could be read back`;
    if (after.recycled) return unread(`clicked ${name}`);
    if (!after.connected) {
      const successor = await running.successor("check", target.frame);
      if (!successor) return unread(`clicked ${name}`);
      after = await exchange.ask("tick", successor.handle);
    }
    if (after.checked !== wanted)
      throw new Failure("not_applied", `${name} was clicked but is still not ${word}; see what the page says`);
    return `${word} ${name}`;
  });
};
