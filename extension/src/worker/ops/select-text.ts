// The op select_text: a drag of the mouse from the first letter to the last.
import type { Edge } from "../../page/act/mark";
import { Failure } from "../../shared/failure";
import type { Point } from "../../shared/geometry";
import { clip, quote } from "../../shared/text";
import { mentioned, outOfReach, placeOf } from "./aiming";
import { type Exchange, unlessGone } from "./exchange";
import { dragging, stepsBetween } from "./pointer";
import type { Perform } from "./running";

const STEPS = 3;

async function edgeOf(exchange: Exchange<"mark">, edge: Edge, name: string): Promise<Point> {
  const found = await exchange.ask("edge", edge);
  if ("point" in found) return placeOf(exchange, found.point, name);
  throw outOfReach(name, found.cover && mentioned(found.cover));
}

export const selectText: Perform = (running) => {
  const { text = "" } = running.op;
  const naming = running.namesElement ? {} : { naming: { text } };
  return running.on("mark", text, { purpose: "words", evenDisabled: true, ...naming }, async ({ exchange, ready }) => {
    const name = `the text ${quote(clip(text, 60))}`;
    if (!ready.inField) {
      await exchange.tab.requireDriver();
      const from = await edgeOf(exchange, "start", name);
      await dragging(exchange, { from, name, byMouse: true }, async (moveTo) => {
        for (const point of stepsBetween(from, await edgeOf(exchange, "end", name), STEPS)) await moveTo(point);
        await exchange.ask("complete");
      });
    }
    await running.settle();
    const outcome = exchange.left ? undefined : await exchange.ask("finish").catch(unlessGone);
    const line = `selected ${quote(clip(text, 200))}`;
    if (outcome?.stands) return line;
    if (exchange.receipt.checked) return `${line}; the page has since changed the selection`;
    if (!ready.inField && !exchange.receipt.arrived)
      throw await exchange.unreceived("the release", outcome !== undefined);
    if (outcome?.selected)
      throw new Failure(
        "not_applied",
        `the page made the selection ${quote(outcome.selected)} instead of ${name}; look at it`,
      );
    throw new Failure(
      "outcome_unknown",
      `${name} was dragged over, but the browser has no selection: the page prevents it, or draws its own; take a screenshot`,
    );
  });
};
