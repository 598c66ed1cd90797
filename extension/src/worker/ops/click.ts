// The ops that press and point: click, click_text, click_xy and hover.
import { Failure } from "../../shared/failure";
import type { Point } from "../../shared/geometry";
import { descend } from "../descend";
import { TOP } from "../tab/frames";
import { memoryOf } from "../view/refs";
import { mentioned } from "./aiming";
import { Slipped, unlessClosed, unlessGone } from "./exchange";
import { clearFor, clickOn, takenUnchecked } from "./pointer";
import type { Aimed, Perform, Running } from "./running";

function verbOf({ op }: Running): string {
  const keys = op.modifiers?.length ? `${op.modifiers.join("+")}+` : "";
  const times = op.count === 2 ? "double-" : op.count && op.count > 2 ? `${op.count}× ` : "";
  return `${keys}${times}${op.button && op.button !== "left" ? `${op.button}-` : ""}clicked`;
}

async function clickTarget({ exchange, target, point }: Aimed<"click">): Promise<string> {
  const { running } = exchange;
  const { op } = running;
  // The browser opens these tabs by itself, with no word from the page.
  if (target.link && (op.button === "middle" || op.modifiers?.some((key) => key !== "Alt")))
    running.effects.opened.expect();
  return (await clickOn(exchange, target, op, point))
    ? `${verbOf(running)} ${target.name}`
    : `pressed ${target.name}; the page reacted to the press, so no click followed`;
}

export const click: Perform = (running) => running.on("click", undefined, { purpose: "click" }, clickTarget);

export const clickText: Perform = (running) =>
  running.on("click", undefined, { purpose: "click", naming: { text: running.op.text ?? "" } }, clickTarget);

const staleScreenshot = (): Failure =>
  new Failure("stale_ref", "the page has scrolled or changed since the last screenshot; take another first");

export const clickPoint: Perform = async (running) => {
  const { work, op } = running;
  const { frames } = work.tab;
  const now = await frames.call(TOP, "about");
  const shot = memoryOf(work).screenshot;
  const facts = ["document", "scrollX", "scrollY", "width", "height"] as const;
  if (shot && facts.some((fact) => shot[fact] !== now[fact])) throw staleScreenshot();
  const scale = shot?.scale ?? 1;
  const point = { x: now.left + (op.x ?? 0) * scale, y: now.top + (op.y ?? 0) * scale };
  if (point.x < now.left || point.y < now.top || point.x >= now.left + now.width || point.y >= now.top + now.height) {
    throw new Failure(
      "invalid_params",
      `${op.x}, ${op.y} is outside the ${Math.round(now.width / scale)} by ${Math.round(now.height / scale)} view; give a point in the screenshot`,
    );
  }
  const { commits } = work.tab.loading;
  const { frame, found: under, points } = await descend(work, point);
  await work.tab.requireDriver();
  for (const [each, inner] of shot ? points : []) {
    if (await frames.call(each, "hasScrolledAt", work.call.run, inner)) throw staleScreenshot();
  }
  await running.announce();
  const { exchange } = await running.within(frame, "point", undefined);
  if (work.tab.loading.commits > commits) throw staleScreenshot();
  const place = `at ${op.x}, ${op.y}`;
  await clearFor(exchange, point, `the page ${place}`);
  await work.tab.driver.input.click(point, op).catch(unlessClosed);
  const asked = exchange.ask("whatWasPressed").catch(unlessGone);
  const [verdict, pressed = under] = await Promise.all([exchange.settling(exchange.ask("verdict")), asked]);
  const { presses, clicks } = exchange.receipt;
  const on = pressed ? ` on ${mentioned(pressed)}` : "";
  if (clicks) return `${verbOf(running)} ${place}${on}`;
  if (verdict?.unchecked) throw takenUnchecked(`the click ${place}`);
  if (presses) return `pressed ${place}${on}, but no click followed: it is disabled, or it changed at the press`;
  if (!under?.embeds) throw await exchange.unreceived(`the click ${place}`, verdict !== undefined);
  throw new Failure(
    "outcome_unknown",
    `the click ${place} went into ${mentioned(under)}, whose inside cannot be read; take a screenshot to see what it did`,
  );
};

export const hover: Perform = (running) =>
  running.on("hover", undefined, { purpose: "click", evenDisabled: true }, async ({ exchange, target, point }) => {
    await exchange.tab.requireDriver();
    await clearFor(exchange, point as Point, target.name);
    await exchange.tab.driver.input.move(point as Point);
    const outcome = await exchange.settling(exchange.ask("finish"));
    if (exchange.receipt.arrived) return `hovered over ${target.name}`;
    if (outcome?.strayed) throw new Slipped(target.name);
    throw await exchange.unreceived(`the move to ${target.name}`, outcome !== undefined);
  });
