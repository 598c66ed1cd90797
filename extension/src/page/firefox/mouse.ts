// The imitated mouse in one frame. Each event goes to what is under the pointer in the task that sends it.

import { cached } from "../../shared/cached";
import type { Placement, Point } from "../../shared/geometry";
import type { Scene } from "../act/hand";
import { underWay } from "../act/under-way";
import { ancestorsOf, closest } from "../dom";
import { embeds, frameElement } from "../frames";
import { elementAt } from "../model/hit";
import { contentPlacement } from "../sight/placement";
import { onStandDown } from "../stand-down";
import { onMutations } from "../watch/mutations";
import { isTick } from "../watch/volatility";
import { activationsTold } from "./activation";
import { afterMicrotasks, deliver, deliverNow, nextTask } from "./deliver";
import { type Cargo, DragSource, DropSite, draggableAround } from "./drag-and-drop";
import { noticeFocus } from "./focus";
import { copyForeignSheets } from "./foreign-sheets";
import { idOfFrame } from "./frame-id";
import { type MouseState, mouseEvent, mouseInit } from "./mouse-events";
import { PointerCapture } from "./pointer-capture";
import { dismissAround, type Following, followPress, moveFocusByPress } from "./press-defaults";
import { hoverShows, markAs } from "./pseudo-classes";
import { scrollChain } from "./wheel";

const BUTTON_BITS = [1, 4, 2];
/** How far a pressed mouse moves before that is a drag. */
const DRAG_PX = 4;

export type MouseStep =
  | { does: "move" }
  /** A move that is made for its own sake, and so for what it shows. */
  | { does: "hover" }
  | { does: "press"; button: number; count: number }
  | { does: "release"; clicks: boolean }
  | { does: "wheel"; by: Point }
  /** For a wheel that a child frame had no room for. */
  | { does: "scroll"; by: Point }
  | { does: "leave" }
  | { does: "carry"; cargo: Cargo }
  | { does: "drop" }
  | { does: "endDrag"; effect: DataTransfer["dropEffect"] };

export interface MouseOutcome {
  /** The point is in a child frame, which is to get all the steps. Its id is negative if it has no document. */
  into?: { frame: number; at: Placement };
  /** Set once the page has begun an HTML drag. */
  cargo?: Cargo | undefined;
  effect?: DataTransfer["dropEffect"];
  unscrolled?: boolean;
}

interface Pressed {
  /** The pressed element and those around it. */
  path: Element[];
  from: Point;
  button: number;
  count: number;
  capture: PointerCapture;
  /** A page that cancels `pointerdown` gets no mouse events until the release. */
  quiet: boolean;
  draggable: Element | null;
  following: Following | undefined;
}

/** These get a pointer's events, but none of a mouse's buttons. */
const isInDisabled = (element: Element): boolean =>
  closest(element, (at) => at.matches(":is(button,input,select,textarea):disabled")) !== null;

const captures = new WeakMap<Scene, PointerCapture>();

class Mouse {
  private state: MouseState = { at: { x: 0, y: 0 }, by: { x: 0, y: 0 }, buttons: 0, keys: {} };
  /** The element under the pointer, and those around it. */
  private over: Element[] = [];
  private pressed: Pressed | undefined;
  private source: DragSource | undefined;
  private site: DropSite | undefined;

  async run(at: Point, keys: EventModifierInit, steps: MouseStep[]): Promise<MouseOutcome> {
    const last = this.over.length ? this.state.at : at;
    this.state = { ...this.state, at, keys, by: { x: at.x - last.x, y: at.y - last.y } };
    const outcome: MouseOutcome = {};
    for (const [index, step] of steps.entries()) {
      // A person's steps are apart in time, so the page has drawn what each set off.
      if (index) await nextTask();
      Object.assign(outcome, await this.take(step));
      if (outcome.into) break;
    }
    await activationsTold();
    return outcome;
  }

  private take(step: MouseStep): Promise<MouseOutcome | undefined> | MouseOutcome | undefined {
    switch (step.does) {
      case "move":
        return this.pressed ? this.drag(this.pressed) : this.move();
      case "hover":
        return this.hover();
      case "press":
        return this.press(step.button, step.count);
      case "release":
        return this.release(step.clicks);
      case "wheel":
        return this.wheel(step.by);
      case "scroll":
        return { unscrolled: !scrollChain(this.hit(), step.by) };
      case "leave":
        return this.leave();
      case "carry":
        return this.carry(step.cargo);
      case "drop":
        return this.drop();
      case "endDrag":
        return this.endDrag(step.effect);
    }
  }

  private hit(): Element {
    return elementAt(this.state.at) ?? document.documentElement;
  }

  private into(hit: Element): MouseOutcome | undefined {
    if (!embeds(hit)) return undefined;
    const frame = idOfFrame(hit);
    // An `object` or `embed` may show a mere picture.
    return frame < 0 && !hit.matches("iframe,frame") ? undefined : { into: { frame, at: contentPlacement(hit) } };
  }

  private async send(target: EventTarget, type: string, more?: MouseEventInit): Promise<boolean> {
    const allowed = await deliver(target, mouseEvent(type, this.state, more));
    // A label, a dialog or a link to a fragment moves the focus with no script.
    if (!type.endsWith("move")) noticeFocus();
    return allowed;
  }

  /** Tells the elements that the pointer leaves and enters. */
  private async cross(to: Element | undefined): Promise<void> {
    const path = to ? [...ancestorsOf(to)] : [];
    const was = this.over.filter(({ isConnected }) => isConnected);
    const from = this.over[0]?.isConnected ? this.over[0] : undefined;
    if (to === this.over[0]) return;
    this.over = path;
    if (to) addEventListener("pointermove", this.giveWay, true);
    else removeEventListener("pointermove", this.giveWay, true);
    markAs("hover", path);
    for (const kind of ["pointer", "mouse"]) {
      const tell = (target: Element | undefined, type: string, relatedTarget: Element | undefined) =>
        target && deliverNow(target, mouseEvent(kind + type, this.state, { relatedTarget }));
      tell(from, "out", to);
      for (const left of was) if (!path.includes(left)) tell(left, "leave", to);
      tell(to, "over", from);
      for (const entered of path.toReversed()) if (!was.includes(entered)) tell(entered, "enter", from);
    }
    await afterMicrotasks("mouseover");
  }

  private async move(): Promise<MouseOutcome | undefined> {
    const hit = this.hit();
    await this.cross(hit);
    // The page may answer the pointer's coming by laying something over a frame.
    if (embeds(hit)) return this.into(this.hit());
    await this.send(hit, "pointermove");
    await this.send(hit, "mousemove");
    return undefined;
  }

  private async hover(): Promise<MouseOutcome | undefined> {
    const whole = embeds(this.hit()) || (await copyForeignSheets());
    markAs("hover", this.over);
    const scene = whole ? undefined : underWay();
    let answered = false;
    if (scene)
      onMutations((records) => {
        if (answered || records.every(isTick)) return;
        answered = true;
        scene.tell({ hoverUnstyled: false });
      }, scene.signal);
    const outcome = await this.move();
    if (!answered && !outcome && !hoverShows()) scene?.tell({ hoverUnstyled: true });
    return outcome;
  }

  /** What the imitated pointer holds open must not stay in the user's way. */
  readonly giveWay = ({ isTrusted }: Event) => void (isTrusted && !underWay() && this.cross(undefined));

  private async leave(): Promise<undefined> {
    await this.site?.moveTo(undefined, this.state);
    this.site = undefined;
    await this.cross(undefined);
  }

  private async press(button: number, count: number): Promise<MouseOutcome | undefined> {
    await this.cross(this.hit());
    const target = this.hit();
    const into = this.into(target);
    const scene = underWay();
    // With no op here, this frame or document has come under the pointer since it was aimed.
    if (into || !scene) return into;
    const { at, keys } = this.state;
    const capture = cached(captures, scene, () => new PointerCapture(scene.signal));
    capture.press();
    const path = [...ancestorsOf(target)];
    const pressed: Pressed = {
      path,
      from: at,
      button,
      count,
      capture,
      quiet: false,
      draggable: null,
      following: undefined,
    };
    this.pressed = pressed;
    this.state.buttons = BUTTON_BITS[button] ?? 0;
    // The button must come up even when the worker cannot say so, as after Pause.
    scene.signal.addEventListener("abort", () => void this.letGo());

    pressed.quiet = !(await this.send(target, "pointerdown", { button }));
    const heir = path.find(({ isConnected }) => isConnected);
    if (!heir || isInDisabled(heir)) return undefined;
    const acts = !pressed.quiet && (await this.send(heir, "mousedown", { button, detail: count }));
    if (acts && heir.isConnected) {
      moveFocusByPress(heir);
      pressed.draggable = button ? null : draggableAround(heir);
      if (!button && !pressed.draggable) pressed.following = followPress({ target: heir, at, count, keys });
      await afterMicrotasks("focus");
    }
    if (button === 2) await this.send(heir, "contextmenu", { button, detail: 1 });
    return undefined;
  }

  /** What gets the events of a pressed mouse. */
  private holder({ capture, following }: Pressed): Element | undefined {
    return capture.update((target, type) => deliverNow(target, mouseEvent(type, this.state))) ?? following?.holder;
  }

  private async drag(pressed: Pressed): Promise<MouseOutcome | undefined> {
    const { at } = this.state;
    const { from, draggable } = pressed;
    const target = this.holder(pressed) ?? this.hit();
    await this.cross(target);
    await this.send(target, "pointermove");
    if (!pressed.quiet) await this.send(target, "mousemove");
    pressed.following?.move?.(at);
    if (!draggable?.isConnected || Math.hypot(at.x - from.x, at.y - from.y) < DRAG_PX) return undefined;
    pressed.draggable = null;
    const source = new DragSource(draggable);
    const cargo = await source.start({ ...this.state, at: from });
    if (!cargo) return undefined;
    this.source = source;
    this.pressed = undefined;
    await this.send(target, "pointercancel");
    pressed.capture.release();
    this.holder(pressed);
    await this.cross(undefined);
    return { cargo };
  }

  private async release(clicks: boolean): Promise<undefined> {
    const { pressed } = this;
    if (!pressed) return;
    this.pressed = undefined;
    const { button, count, path, capture } = pressed;
    const holder = this.holder(pressed);
    await this.cross(holder ?? this.hit());
    const target = holder ?? this.hit();
    const around = [...ancestorsOf(target)];
    this.state.buttons = 0;
    await this.send(target, "pointerup", { button });
    if (clicks && path[0] === target) dismissAround(target, this.state.at);
    const heir = around.find(({ isConnected }) => isConnected);
    if (heir && !pressed.quiet && !isInDisabled(heir)) await this.send(heir, "mouseup", { button, detail: count });
    capture.release();
    this.holder(pressed);
    pressed.following?.end?.();
    const clicked = holder ?? around.find((at) => at.isConnected && path.includes(at));
    if (!clicks || !clicked?.isConnected || isInDisabled(clicked)) return;
    await this.send(clicked, button ? "auxclick" : "click", { button, detail: count });
    if (!button && count === 2) await this.send(clicked, "dblclick", { detail: count });
  }

  private async wheel(by: Point): Promise<MouseOutcome | undefined> {
    const target = this.hit();
    const into = this.into(target);
    if (into) return into;
    const event = new WheelEvent("wheel", { ...mouseInit("wheel", this.state), deltaX: by.x, deltaY: by.y });
    return { unscrolled: (await deliver(target, event)) && !scrollChain(target, by) };
  }

  private async carry(cargo: Cargo): Promise<MouseOutcome | undefined> {
    this.state.buttons = 1;
    await this.source?.goOn(this.state);
    const hit = this.hit();
    const into = this.into(hit);
    this.site ??= new DropSite(cargo, this.source?.transfer);
    await this.site.moveTo(into ? undefined : hit, this.state);
    this.state.buttons = 0;
    return into;
  }

  private async drop(): Promise<MouseOutcome> {
    const { site } = this;
    this.site = undefined;
    return { effect: (await site?.drop(this.state)) ?? "none" };
  }

  private async endDrag(effect: DataTransfer["dropEffect"]): Promise<undefined> {
    const { source, site } = this;
    this.source = this.site = undefined;
    this.state.buttons = 0;
    await site?.moveTo(undefined, this.state);
    await source?.end(this.state, effect);
  }

  private async letGo(): Promise<void> {
    await this.release(false);
    await this.endDrag("none");
  }
}

let mouse = new Mouse();

function forgetMouse(): void {
  removeEventListener("pointermove", mouse.giveWay, true);
  mouse = new Mouse();
}

export const mouseCalls = {
  mouse: (at: Point, keys: EventModifierInit, steps: MouseStep[]) => {
    onStandDown(forgetMouse);
    return mouse.run(at, keys, steps);
  },
  /** Whether a child frame's sandbox lets it open tabs. */
  allowsPopups: (frame: number): boolean => {
    const element = frameElement(frame);
    return element !== undefined && (!element.hasAttribute("sandbox") || element.sandbox.contains("allow-popups"));
  },
};
