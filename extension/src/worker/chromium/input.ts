// Trusted input. The events of one gesture are sent together, and the browser keeps them in order.
import type { Protocol } from "devtools-protocol";
import type { Point } from "../../shared/geometry";
import { HOOK_EVENT, PROBE_KEY } from "../../shared/hook-events";
import { isMac, type Key, modifierBits, modifierKey, modifiersIn } from "../../shared/keys";
import { macCommand } from "../../shared/mac-commands";
import { documentOf } from "../../shared/page-message";
import type { Clicking, Grab, Input } from "../driver/driver";
import { ignore, sleep } from "../time";
import type { Debugger } from "./debugger";
import type { PageScripts } from "./scripts";
import type { Worlds } from "./worlds";

const BUTTON_BITS = { left: 1, right: 2, middle: 4 };
const HELD = { button: "left", buttons: 1, force: 0.5 };
const COMPOSING: Key = { key: "Unidentified", code: "", keyCode: 229, modifiers: 0 };
const PROBE_MS = 50;
const LONGEST_PRESS_MS = 150;
/** A page takes no input before it is drawn, and the hook does not run in a plug-in or where scripts are off. */
const COULD_HEAR = `!dispatchEvent(new CustomEvent("${HOOK_EVENT}", { detail: "ping", cancelable: true })) &&
  !document.activeElement?.matches("embed, object, iframe[sandbox]:not([sandbox~=allow-scripts])") &&
  (document.readyState !== "loading" || performance.getEntriesByType("paint").length > 0) &&
  new Promise((drawn) => { requestAnimationFrame(() => drawn(true)); setTimeout(drawn, 700); })`;

const mouse = (cdp: Debugger, type: string, { x, y }: Point, more: object = {}): Promise<unknown> =>
  cdp.send("Input.dispatchMouseEvent", { type, x, y, ...more });

export class TrustedInput implements Input {
  constructor(
    protected readonly cdp: Debugger,
    private readonly worlds: Worlds,
    private readonly scripts: PageScripts,
  ) {}

  move(to: Point): Promise<unknown> {
    return mouse(this.cdp, "mouseMoved", to);
  }

  get approach(): Input["approach"] {
    return this.cdp.sessions.size ? (to) => this.beforePress(to) : undefined;
  }

  protected beforePress(at: Point): Promise<unknown> {
    return this.move(at);
  }

  click(at: Point, { count = 1, button = "left", modifiers: names = [], hold }: Clicking): Promise<unknown> {
    const { cdp } = this;
    const modifiers = modifierBits(names);
    const move = () => mouse(cdp, "mouseMoved", at, { modifiers });
    const press = (clickCount: number) =>
      mouse(cdp, "mousePressed", at, { modifiers, button, buttons: BUTTON_BITS[button], clickCount, force: 0.5 });
    const release = (clickCount: number) =>
      mouse(cdp, "mouseReleased", at, { modifiers, button, buttons: 0, clickCount });
    const clicks = () => Array.from({ length: count }, (_, index) => [press(index + 1), release(index + 1)]).flat();
    if (!hold) return this.holding(modifiers, () => [move(), ...clicks()]);
    // The button must come up even when the user has paused.
    const abandon = () =>
      cdp.command("Input.dispatchMouseEvent", { type: "mouseReleased", ...at, button, clickCount: 0 }).catch(ignore);
    return Promise.all([...this.keysDown(modifiers), move(), press(1)])
      .then(hold)
      .then(
        () => release(1),
        (error) => abandon().then(() => Promise.reject(error)),
      )
      .finally(() => Promise.allSettled(this.keysUp(modifiers)));
  }

  wheel(at: Point, deltaX: number, deltaY: number): Promise<unknown> {
    return mouse(this.cdp, "mouseWheel", at, { deltaX, deltaY });
  }

  grab(at: Point): Grab {
    return new Dragged(this.cdp, at);
  }

  press(key: Key): Promise<unknown> {
    const own = modifierBits([key.key]);
    const down = () => this.key(key.text ? "keyDown" : "rawKeyDown", { ...key, modifiers: key.modifiers | own });
    const up = () => this.key("keyUp", { ...key, modifiers: key.modifiers & ~own });
    // The form that Enter submits sets out in a later task, which a person's release never overtakes.
    if (key.key === "Enter" && !key.modifiers)
      return down()
        .then(() => this.queuedTasks())
        .then(up);
    return this.holding(key.modifiers & ~own, () => [down(), up()]);
  }

  private queuedTasks(): Promise<unknown> {
    const expression = 'scheduler.postTask(() => {}, { priority: "background" })';
    const ran = this.cdp.command("Runtime.evaluate", { expression, awaitPromise: true }).catch(ignore);
    return Promise.race([ran, sleep(LONGEST_PRESS_MS)]);
  }

  insert(text: string, composed = false): Promise<unknown> {
    return Promise.all([
      composed && this.key("rawKeyDown", COMPOSING),
      this.cdp.send("Input.insertText", { text }),
      composed && this.key("keyUp", COMPOSING),
    ]);
  }

  /** Sends input with these modifier keys going down before it and coming up after it. */
  private holding(modifiers: number, input: () => Promise<unknown>[]): Promise<unknown> {
    return Promise.all([...this.keysDown(modifiers), ...input(), ...this.keysUp(modifiers)]);
  }

  private keysDown(modifiers: number): Promise<unknown>[] {
    return modifiersIn(modifiers).map((name, at, held) =>
      this.key("rawKeyDown", modifierKey(name, held.slice(0, at + 1))),
    );
  }

  private keysUp(modifiers: number): Promise<unknown>[] {
    return modifiersIn(modifiers).map((name, at, held) => this.key("keyUp", modifierKey(name, held.slice(at + 1))));
  }

  private key(type: "keyDown" | "rawKeyDown" | "keyUp", { key, code, keyCode, modifiers, text }: Key) {
    const command = type !== "keyUp" && isMac() && macCommand(key, modifiers);
    return this.cdp.send("Input.dispatchKeyEvent", {
      type,
      key,
      code,
      windowsVirtualKeyCode: keyCode,
      modifiers,
      location: modifierBits([key]) ? 1 : 0,
      ...(type === "keyDown" ? { text, unmodifiedText: text } : {}),
      ...(command ? { commands: [command] } : {}),
    });
  }

  /** A packed extension is not allowed it. */
  async giveFiles(handle: string, files: string[]): Promise<boolean> {
    const { worlds } = this;
    const world = await worlds.of(documentOf(handle));
    if (!world) return false;
    const input = await worlds.evaluate(world, `tabwire.elementOf(${JSON.stringify(handle)})`);
    try {
      await this.cdp.send("DOM.setFileInputFiles", { objectId: input.objectId, files }, world.sessionId);
      return true;
    } catch (error) {
      if (/Not allowed/.test(String(error))) return false;
      throw error;
    } finally {
      worlds.release(world, input);
    }
  }

  interceptChooser(enabled: boolean): void {
    this.cdp.broadcast("Page.setInterceptFileChooserDialog", { enabled });
  }

  async arrives(): Promise<boolean | undefined> {
    if (await this.probe()) return true;
    const params = { expression: COULD_HEAR, awaitPromise: true, silent: true };
    const { result } = await this.cdp.send("Runtime.evaluate", params);
    return result.value === true ? this.probe() : undefined;
  }

  private async probe(): Promise<boolean> {
    const { cdp, scripts } = this;
    const before = scripts.probesHeard;
    await cdp.send("Input.dispatchKeyEvent", { type: "keyUp", key: PROBE_KEY });
    if (scripts.probesHeard === before) await cdp.send("Runtime.evaluate", { expression: "0" });
    if (scripts.probesHeard === before) await sleep(PROBE_MS);
    return scripts.probesHeard > before;
  }
}

/** The browser hands an HTML drag over to us, and from then on takes drag events in place of the mouse's. */
class Dragged implements Grab {
  readonly pressed: Promise<unknown>;
  private data: Protocol.Input.DragData | undefined;
  private entered = false;
  private readonly stopListening: () => void;

  constructor(
    private readonly cdp: Debugger,
    private at: Point,
  ) {
    this.stopListening = cdp.events.listen(({ method, params }) => {
      if (method === "Input.dragIntercepted") this.data = params.data;
    });
    this.pressed = Promise.all([
      cdp.send("Input.setInterceptDrags", { enabled: true }),
      mouse(cdp, "mouseMoved", at),
      mouse(cdp, "mousePressed", at, { ...HELD, clickCount: 1 }),
    ]);
  }

  get carriesData(): boolean {
    return this.data !== undefined;
  }

  async moveTo(point: Point): Promise<void> {
    this.at = point;
    if (!this.data) await mouse(this.cdp, "mouseMoved", point, HELD);
    if (this.data) await this.dragEvent(this.entered ? "dragOver" : "dragEnter");
    this.entered = this.carriesData;
  }

  async release(drop: boolean): Promise<void> {
    this.stopListening();
    if (this.data) await this.dragEvent(drop ? "drop" : "dragCancel").catch(ignore);
    await mouse(this.cdp, "mouseReleased", this.at, { button: "left", buttons: 0, clickCount: 1 }).catch(ignore);
    this.cdp.send("Input.setInterceptDrags", { enabled: false }).catch(ignore);
  }

  private dragEvent(type: string): Promise<unknown> {
    return this.cdp.send("Input.dispatchDragEvent", { type, ...this.at, data: this.data });
  }
}
