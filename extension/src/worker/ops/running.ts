// One op while it runs: what every op's implementation is given.
import type { Purpose } from "../../page/act/locate";
import type { Op, Step } from "../../protocol.gen";
import { type Action, tellObservers } from "../observers";
import { skipFrame, TOP } from "../tab/frames";
import { ignore } from "../time";
import type { Work } from "../work";
import type { Effects } from "./effects";
import { Slipped } from "./pointer";
import { findTarget, lastingSelectorOf, type Naming, type Target } from "./target";

/** Does the op and returns its line in the reply. */
export type Perform = (running: Running) => Promise<string>;

export class Running {
  readonly action: Action;
  readonly step: Step;
  /** When the wait for the op's element ends. */
  readonly until: number;
  /** Set when the input had to be made up in the page. */
  untrusted = false;
  private announced = false;
  private followedFrame: number | undefined;

  constructor(
    readonly work: Work,
    readonly op: Op,
    readonly effects: Effects,
  ) {
    this.action = work.newAction(op);
    this.step = { op: op.op, ok: false, text: "" };
    this.until = Date.now() + (op.timeout_ms ?? work.call.wait_ms);
  }

  markSecret(text: string): void {
    this.action.secret = true;
    this.step.secret = true;
    this.work.tab.logs.noteSecret(text);
  }

  /** Tells the observers that the op is about to act, once. */
  async announce(): Promise<void> {
    if (this.announced) return;
    this.announced = true;
    await tellObservers((observer) => observer.beforeOp?.(this.action));
  }

  /** Call just before the first input: from here on, what the page does is the op's doing. */
  async begin(frame = TOP): Promise<void> {
    await this.announce();
    this.effects.arm();
    await this.effects.page.begin(frame);
  }

  async noteTarget(target: Target): Promise<void> {
    this.action.target = target;
    this.step.target = target.name;
    if (target.secret && this.op.op === "type") this.markSecret(this.op.text ?? "");
    if (target.secret && this.op.op === "key" && [...(this.op.key ?? "")].length === 1) this.markSecret("");
    if (this.work.call.trace) {
      const selector = await lastingSelectorOf(this.work, target).catch(skipFrame);
      if (selector) this.step.selector = selector;
    }
  }

  /** Finds the op's element and acts on it, finding it anew if it slips away before any input is sent. */
  async on<T>(
    purpose: Purpose,
    act: (target: Target) => Promise<T>,
    options: { naming?: Naming; evenDisabled?: boolean } = {},
  ): Promise<T> {
    const { naming = { ref: this.op.ref, selector: this.op.selector }, evenDisabled = false } = options;
    for (let tries = 0; ; tries++) {
      const target = await findTarget(this.work, naming, { purpose, until: this.until, evenDisabled });
      await this.noteTarget(target);
      const { frames } = this.work.tab;
      this.followedFrame = target.frame;
      frames
        .call(
          target.frame,
          "followRow",
          this.work.call.run,
          target.handle,
          /^(type|select|check|upload)$/.test(purpose),
        )
        .catch(ignore);
      await this.begin(target.frame);
      try {
        return await act(target);
      } catch (error) {
        if (!(error instanceof Slipped) || (tries >= 2 && Date.now() >= this.until)) throw error;
      }
    }
  }

  /** The element that has taken the place of the op's own, if one has. */
  successor(purpose: Purpose): Promise<Target | undefined> {
    const { ref, selector } = this.op;
    return findTarget(this.work, { ref, selector }, { purpose, until: 0, evenDisabled: true }).catch(skipFrame);
  }

  settle(): Promise<void> {
    return this.effects.settle(this.op.timeout_ms);
  }

  /** Call once the op has succeeded and settled. */
  finish(): void {
    if (this.followedFrame !== undefined && this.action.tab === this.work.tab)
      this.work.tab.frames.call(this.followedFrame, "finishRow").catch(ignore);
  }
}
