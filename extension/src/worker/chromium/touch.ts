// The pointer of an emulated phone or tablet: a finger, or the mouse for what a finger cannot do.
import type { Point } from "../../shared/geometry";
import type { Clicking, Grab } from "../driver/driver";
import { ignore, sleep } from "../time";
import type { Debugger } from "./debugger";
import { TrustedInput } from "./input";
import type { PageScripts } from "./scripts";
import type { Worlds } from "./worlds";

/** Two taps that are nearer in time and place make a double one. */
const DOUBLE_TAP = { ms: 450, px: 150 };

const touch = (cdp: Debugger, type: string, point?: Point): Promise<unknown> =>
  cdp.send("Input.dispatchTouchEvent", { type, touchPoints: point ? [point] : [] });

export class TouchInput extends TrustedInput {
  private lastTap = { x: 0, y: 0, time: 0 };

  constructor(
    cdp: Debugger,
    worlds: Worlds,
    scripts: PageScripts,
    private readonly tab: { readonly zoom: number },
  ) {
    super(cdp, worlds, scripts);
  }

  /**
   * Input is placed on the screen, which may show only a part of the viewport that the page measures by.
   * The browser also applies the tab's zoom to it, though a device's page has none.
   */
  private async onScreen({ x, y }: Point): Promise<{ point: Point; scale: number }> {
    const { offsetX, offsetY, scale } = (await this.cdp.send("Page.getLayoutMetrics")).cssVisualViewport;
    return { point: { x: (x - offsetX) / this.tab.zoom, y: (y - offsetY) / this.tab.zoom }, scale };
  }

  override async move(to: Point): Promise<unknown> {
    return super.move((await this.onScreen(to)).point);
  }

  protected override async beforePress(): Promise<void> {}

  override async wheel(at: Point, dx: number, dy: number): Promise<unknown> {
    const { point, scale } = await this.onScreen(at);
    return super.wheel(point, dx * scale, dy * scale);
  }

  override async click(at: Point, how: Clicking): Promise<unknown> {
    const { cdp, lastTap } = this;
    const { count = 1, button = "left", modifiers = [], hold } = how;
    const { point } = await this.onScreen(at);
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
      pressed: this.onScreen(at).then(({ point }) => {
        held = byMouse ? super.grab(point) : fingerAt(cdp, point);
        return held.pressed;
      }),
      get carriesData() {
        return held?.carriesData ?? false;
      },
      moveTo: async (to) => held?.moveTo((await this.onScreen(to)).point),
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
