// The imitated mouse: takes each step down to the frame under the pointer, whose content script sends the events.

import type { Cargo } from "../../page/firefox/drag-and-drop";
import type { MouseOutcome, MouseStep } from "../../page/firefox/mouse";
import { nest, type Placement, type Point, pointInward, UNMOVED } from "../../shared/geometry";
import { heldKeys, modifierBits } from "../../shared/keys";
import type { Clicking, DrivenTab, Grab, Input } from "../driver/driver";
import { lacking } from "../lacking";
import { ignore } from "../time";
import { interceptChoosers } from "./activations";
import type { Keyboard } from "./keyboard";
import { inFrame, unlessReplaced } from "./page";

const BUTTONS = { left: 0, middle: 1, right: 2 };
const MOVE: MouseStep = { does: "move" };

/** A frame, and where it lies in the top viewport. */
interface Stop {
  frame: number;
  at: Placement;
}

const TOP: Stop = { frame: 0, at: UNMOVED };

/** Where the pointer is. */
class Pointer {
  /** The frames under it, outermost first. */
  route: Stop[] = [];
  keys: EventModifierInit = {};

  constructor(private readonly tab: DrivenTab) {}

  get innermost(): Stop {
    return this.route.at(-1) ?? TOP;
  }

  async in({ frame, at }: Stop, point: Point, ...steps: MouseStep[]): Promise<MouseOutcome> {
    return (
      (await inFrame(this.tab, frame, "mouse", pointInward(point, at), this.keys, steps).catch(unlessReplaced)) ?? {}
    );
  }

  /** Takes the steps in whichever frame is at the point. */
  async at(point: Point, ...steps: MouseStep[]): Promise<MouseOutcome> {
    const before = this.route;
    this.route = [];
    for (let stop = TOP; ; ) {
      this.route.push(stop);
      const outcome = await this.in(stop, point, ...steps);
      const { into } = outcome;
      const left = before[this.route.length]?.frame === into?.frame ? [] : before.splice(this.route.length);
      for (const each of left.reverse()) this.in(each, point, { does: "leave" }).catch(ignore);
      if (!into) return outcome;
      if (into.frame < 0) throw lacking("gesture", "that point lies in embedded content which takes no imitated input");
      stop = { frame: into.frame, at: nest(into.at, stop.at) };
    }
  }
}

export class Mouse implements Omit<Input, "press" | "insert"> {
  private readonly pointer: Pointer;

  constructor(
    private readonly tab: DrivenTab,
    private readonly keyboard: Keyboard,
  ) {
    this.pointer = new Pointer(tab);
  }

  async move(to: Point): Promise<void> {
    await this.pointer.at(to, { does: "hover" });
  }

  async click(at: Point, { count = 1, button = "left", modifiers = [], hold }: Clicking): Promise<void> {
    const { pointer } = this;
    const press = (count: number): MouseStep => ({ does: "press", button: BUTTONS[button], count });
    const release: MouseStep = { does: "release", clicks: true };
    const clicks = Array.from({ length: count }, (_, index) => [press(index + 1), release]).flat();
    const bits = modifierBits(modifiers);
    pointer.keys = heldKeys(bits);
    try {
      await this.keyboard.holding(bits, async () => {
        await pointer.at(at, MOVE, ...(hold ? [press(1)] : clicks));
        if (!hold) return;
        // If this fails, the frame lets go of the button as the op ends.
        await hold();
        await pointer.in(pointer.innermost, at, release);
      });
    } finally {
      pointer.keys = {};
    }
  }

  async wheel(at: Point, x: number, y: number): Promise<void> {
    const { pointer } = this;
    let { unscrolled } = await pointer.at(at, { does: "wheel", by: { x, y } });
    for (const outer of pointer.route.slice(0, -1).reverse())
      if (unscrolled) ({ unscrolled } = await pointer.in(outer, at, { does: "scroll", by: { x, y } }));
  }

  grab(at: Point): Grab {
    return new Dragged(this.pointer, at);
  }

  /** An extension cannot read a file by its path. */
  giveFiles = async () => false;

  interceptChooser(enabled: boolean): void {
    interceptChoosers(this.tab, enabled);
  }

  /** Imitated input arrives even behind the browser's prompts, and so tells nothing of them. */
  arrives = async () => undefined;

  judge(frame: number) {
    return inFrame(this.tab, frame, "judgeInput").catch(unlessReplaced);
  }
}

/** A pressed mouse stays with the frame of its press, unless the page makes it an HTML drag. */
class Dragged implements Grab {
  readonly pressed: Promise<unknown>;
  private source = TOP;
  private cargo: Cargo | undefined;

  constructor(
    private readonly pointer: Pointer,
    private at: Point,
  ) {
    this.pressed = pointer.at(at, MOVE, { does: "press", button: BUTTONS.left, count: 1 }).then(() => {
      this.source = pointer.innermost;
    });
  }

  get carriesData(): boolean {
    return this.cargo !== undefined;
  }

  async moveTo(point: Point): Promise<void> {
    this.at = point;
    this.cargo ??= (await this.pointer.in(this.source, point, MOVE)).cargo;
    if (this.cargo) await this.pointer.at(point, { does: "carry", cargo: this.cargo });
  }

  async release(drop: boolean): Promise<void> {
    const { pointer, source, at } = this;
    if (!this.cargo) return void (await pointer.in(source, at, { does: "release", clicks: drop }).catch(ignore));
    const landed = await pointer.in(pointer.innermost, at, { does: drop ? "drop" : "leave" }).catch(ignore);
    await pointer.in(source, at, { does: "endDrag", effect: landed?.effect ?? "none" }).catch(ignore);
  }
}
