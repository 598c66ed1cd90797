// The ops that press and point: click, click_text, click_xy and hover.
import type { Point } from "../../shared/geometry";
import type { Clicking } from "../driver/driver";
import { mentioned } from "./aiming";
import { type Exchange, Slipped, unlessClosed, unlessGone } from "./exchange";
import { armAt, spotOf, unreceivedAt } from "./point";
import { clearFor, clearForPress, clickOn, takenUnchecked } from "./pointer";
import type { Aimed, Perform, Running } from "./running";
import { waitUntil } from "./settle";

function verbOf({ op }: Running): string {
  const keys = op.modifiers?.length ? `${op.modifiers.join("+")}+` : "";
  const times = op.count === 2 ? "double-" : op.count && op.count > 2 ? `${op.count}× ` : "";
  return `${keys}${times}${op.button && op.button !== "left" ? `${op.button}-` : ""}${op.hold_ms ? "pressed" : "clicked"}`;
}

/** A hold ends early if the page has gone. */
function pressOf(exchange: Exchange<"click" | "point">): Clicking {
  const { work, op } = exchange.running;
  const { hold_ms: ms } = op;
  return ms ? { ...op, hold: () => waitUntil(work, Date.now() + ms, () => exchange.left) } : op;
}

/** The click that follows a long press is as a person's would be, so the line is of the press. */
function heldLine({ running, receipt }: Exchange<"click" | "point">, what: string): string {
  const line = `${verbOf(running)} ${what} for ${running.op.hold_ms} ms`;
  if (receipt.arrived) return line;
  if (receipt.withheld) return `${line}; another control came under the pointer, and was kept from the release`;
  return `${verbOf(running)} ${what} and held; the page moved on before it heard the release`;
}

async function clickTarget({ exchange, target, point }: Aimed<"click">): Promise<string> {
  const { running } = exchange;
  const { op } = running;
  // The browser opens these tabs by itself, with no word from the page.
  if (target.link && (op.button === "middle" || op.modifiers?.some((key) => key !== "Alt")))
    running.effects.opened.expect();
  const clicked = await clickOn(exchange, target, pressOf(exchange), point);
  if (op.hold_ms) return heldLine(exchange, target.name);
  return clicked
    ? `${verbOf(running)} ${target.name}`
    : `pressed ${target.name}; the page reacted to the press, so no click followed`;
}

export const click: Perform = (running) => running.on("click", running.op.hold_ms, { purpose: "click" }, clickTarget);

export const clickText: Perform = (running) =>
  running.on("click", running.op.hold_ms, { purpose: "click", naming: { text: running.op.text ?? "" } }, clickTarget);

export const clickPoint: Perform = async (running) => {
  const { work, op } = running;
  const spot = await spotOf(running);
  const { exchange } = await armAt(running, spot, "point", op.hold_ms);
  const place = `at ${spot.written}`;
  await clearForPress(exchange, spot.point, `the page ${place}`);
  await work.tab.driver.input.click(spot.point, pressOf(exchange)).catch(unlessClosed);
  const asked = exchange.ask("whatWasPressed").catch(unlessGone);
  const [verdict, pressed = spot.under] = await Promise.all([exchange.settling(exchange.ask("verdict")), asked]);
  const { presses, clicks } = exchange.receipt;
  const on = pressed ? ` on ${mentioned(pressed)}` : "";
  if (presses && op.hold_ms) return heldLine(exchange, place + on);
  if (clicks) return `${verbOf(running)} ${place}${on}`;
  if (verdict?.unchecked) throw takenUnchecked(`the click ${place}`);
  if (verdict?.press === "answered") return `pressed ${place}${on}; the page took the touch, so no click followed`;
  if (presses) return `pressed ${place}${on}, but no click followed: it is disabled, or it changed at the press`;
  throw await unreceivedAt(exchange, spot, `the click ${place}`, verdict !== undefined);
};

async function moveTo(exchange: Exchange<"hover">, point: Point, name: string) {
  await exchange.tab.requireDriver();
  await clearFor(exchange, point, name);
  await exchange.tab.driver.input.move(point);
  return exchange.settling(exchange.ask("finish"));
}

async function hoverAtPoint(running: Running): Promise<string> {
  const spot = await spotOf(running);
  const { exchange } = await armAt(running, spot, "hover", spot.inner);
  const outcome = await moveTo(exchange, spot.point, `the page at ${spot.written}`);
  if (!exchange.receipt.arrived)
    throw await unreceivedAt(exchange, spot, `the move to ${spot.written}`, outcome !== undefined);
  const under = outcome?.under ?? spot.under;
  return `hovered at ${spot.written}${under ? ` over ${mentioned(under)}` : ""}`;
}

export const hover: Perform = (running) =>
  running.namesElement
    ? running.on("hover", undefined, { purpose: "click", evenDisabled: true }, async ({ exchange, target, point }) => {
        const outcome = await moveTo(exchange, point as Point, target.name);
        if (exchange.receipt.arrived) return `hovered over ${target.name}`;
        if (outcome?.strayed) throw new Slipped(target.name);
        throw await exchange.unreceived(`the move to ${target.name}`, outcome !== undefined);
      })
    : hoverAtPoint(running);
