// The pointer of an emulated phone or tablet: a finger, or the mouse for what a finger cannot do.
import type { Point } from "../../shared/geometry";
import type { Clicking, Grab } from "../driver/driver";
import { ignore, sleep } from "../time";
import type { Debugger } from "./debugger";
import { TrustedInput } from "./input";

/** Two taps that are nearer in time and place make a double one. */
const DOUBLE_TAP = { ms: 450, px: 150 };

const screenOf = async (cdp: Debugger) => (await cdp.send("Page.getLayoutMetrics")).cssVisualViewport;

/** Input is placed on the screen, which may show only a part of the viewport that the page measures by. */
async function onScreen(cdp: Debugger, { x, y }: Point): Promise<Point> {
  const { offsetX, offsetY } = await screenOf(cdp);
  return { x: x - offsetX, y: y - offsetY };
}

const touch = (cdp: Debugger, type: string, point?: Point): Promise<unknown> =>
  cdp.send("Input.dispatchTouchEvent", { type, touchPoints: point ? [point] : [] });

export class TouchInput extends TrustedInput {
  private lastTap = { x: 0, y: 0, time: 0 };

  override async move(to: Point): Promise<unknown> {
    return super.move(await onScreen(this.cdp, to));
  }

  override async wheel(at: Point, dx: number, dy: number): Promise<unknown> {
    const { offsetX, offsetY, scale } = await screenOf(this.cdp);
    // A wheel's turn is measured on the screen, whatever the page's scale.
    return super.wheel({ x: at.x - offsetX, y: at.y - offsetY }, dx * scale, dy * scale);
  }

  override async click(at: Point, how: Clicking): Promise<unknown> {
    const { cdp, lastTap } = this;
    const { count = 1, button = "left", modifiers = [], hold } = how;
    const point = await onScreen(cdp, at);
    if (count > 1 || button !== "left" || modifiers.length) return super.click(point, how);
    const tooSoonMs = lastTap.time + DOUBLE_TAP.ms - Date.now();
    if (tooSoonMs > 0 && Math.hypot(point.x - lastTap.x, point.y - lastTap.y) < DOUBLE_TAP.px) await sleep(tooSoonMs);
    const pressed = touch(cdp, "touchStart", point);
    if (hold) await pressed.then(hold).catch((error) => cancel(cdp).then(() => Promise.reject(error)));
    await Promise.all([pressed, touch(cdp, "touchEnd")]);
    this.lastTap = { ...point, time: Date.now() };
    return undefined;
  }

  override grab(at: Point, byMouse = false): Grab {
    const { cdp } = this;
    let held: Grab | undefined;
    return {
      pressed: onScreen(cdp, at).then((point) => {
        held = byMouse ? super.grab(point) : fingerAt(cdp, point);
        return held.pressed;
      }),
      get carriesData() {
        return held?.carriesData ?? false;
      },
      moveTo: async (point) => held?.moveTo(await onScreen(cdp, point)),
      release: async (drop) => held?.release(drop),
    };
  }
}

const cancel = (cdp: Debugger): Promise<unknown> =>
  cdp.command("Input.dispatchTouchEvent", { type: "touchCancel", touchPoints: [] }).catch(ignore);

const fingerAt = (cdp: Debugger, at: Point): Grab => ({
  pressed: touch(cdp, "touchStart", at),
  carriesData: false,
  moveTo: (point) => touch(cdp, "touchMove", point),
  release: async (drop) => void (await (drop ? touch(cdp, "touchEnd").catch(ignore) : cancel(cdp))),
});
