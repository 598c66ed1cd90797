// `type` on a slider or a spin button: arrow keys take it to the value, since many commit only what a key or a drag did.
import { amountIn, type Gauge } from "../../page/model/gauge";
import { Failure } from "../../shared/failure";
import { parseChord } from "../../shared/keys";
import { clip, fold, quote } from "../../shared/text";
import { type Exchange, unlessClosed, unlessGone } from "./exchange";
import type { Armed } from "./running";

const MOST_PRESSES = 400;
/** A value that is given by its name is sought among this many. */
const MOST_NAMES = 60;
const NEAR = 1e-9;
type Way = 1 | -1;
type KeyPair = readonly [up: string, down: string];

/** The control or its page went away during the move. */
class Departed extends Error {}

class Slider {
  private readonly exchange: Exchange<"adjust">;
  private readonly step: number | undefined;
  private readonly wanted: number | null;
  private at: Gauge;
  private arrows: KeyPair = ["ArrowUp", "ArrowDown"];
  private moved = false;
  private presses = 0;

  constructor(
    { exchange, ready }: Armed<"adjust">,
    private readonly name: string,
    private readonly text: string,
  ) {
    this.exchange = exchange;
    this.step = ready.step;
    this.at = ready.parts[0] as Gauge;
    this.wanted = amountIn(text);
  }

  /** How far the wanted number lies above the one that it shows. */
  private get gap(): number {
    return (this.wanted ?? Number.NaN) - (this.at.amount ?? Number.NaN);
  }

  private get arrived(): boolean {
    return fold(this.at.text) === fold(this.text) || Math.abs(this.gap) < NEAR;
  }

  /** Returns what it shows in the end, or nothing if it went away with the value. */
  async move(): Promise<string | undefined> {
    const { exchange } = this;
    this.refuseUnfit();
    try {
      if (!this.arrived) await (this.wanted === null ? this.seekName() : this.seekNumber());
      await exchange.running.settle();
      await this.look();
    } catch (error) {
      if (!(error instanceof Departed)) throw error;
      await exchange.running.settle();
      if (this.arrived || Number(exchange.receipt.held) === this.wanted) return undefined;
      if (!exchange.receipt.arrived) throw await exchange.unreceived("an arrow key", false);
      throw new Failure("outcome_unknown", `${this.name} was replaced as it moved; look at where it stands now`);
    }
    if (this.arrived) return this.at.text;
    if (!exchange.receipt.arrived) throw await exchange.unreceived("an arrow key", true);
    const next = this.moved ? "give a value that it has, or drag it" : "if it takes no arrow keys, drag it";
    throw new Failure(
      "not_applied",
      `${this.name} did not stop at ${quote(clip(this.text, 60))}, and stands at ${quote(clip(this.at.text, 60))}; ${next}`,
    );
  }

  private refuseUnfit(): void {
    const { wanted, at } = this;
    if (at.now === null)
      throw new Failure("not_actionable", `${this.name} does not tell its value; drag it, or press arrow keys on it`);
    const unfit =
      wanted === null
        ? !this.text || !Number.isNaN(Number(at.text))
        : at.amount === at.now && (wanted < (at.min ?? wanted) || wanted > (at.max ?? wanted));
    if (!unfit) return;
    const takes = at.min === null || at.max === null ? "a number" : `${at.min}..${at.max}`;
    throw new Failure(
      "value_refused",
      `${this.name} would reject ${quote(clip(this.text, 60))}: it takes ${takes}. Nothing was typed; give a value that fits`,
    );
  }

  private async seekNumber(): Promise<void> {
    // A page that handles the keys itself has not seen the first placing.
    for (const aloud of [false, true]) if (!this.arrived) await this.leap(aloud);
    const arrow = Math.abs(this.arrived ? 0 : await this.nudge(this.gap > 0 ? 1 : -1));
    if (!arrow) return;
    for (let stride = 10 * arrow; stride && Math.abs(this.gap) > stride - NEAR; ) {
      const before = this.gap;
      await this.hit(before > 0 ? "PageUp" : "PageDown");
      stride = Math.abs(this.gap) < Math.abs(before) ? Math.abs(before - this.gap) : 0;
    }
    const way = this.gap > 0 ? 1 : -1;
    while (!this.arrived && this.gap * way > 0 && (await this.nudge(way)));
  }

  /** A native range goes the whole way at one key, so that the page hears of one change. */
  private async leap(aloud: boolean): Promise<void> {
    const { step, wanted, at } = this;
    if (!step || wanted === null || at.amount !== at.now) return;
    const way = this.gap > 0 ? 1 : -1;
    await this.exchange.ask("place", wanted - way * step, aloud).catch(this.departed);
    await this.hit(this.arrows[way > 0 ? 0 : 1]);
  }

  /** Goes up to the end and down to the start, and back to where it was if no position has the name. */
  private async seekName(): Promise<void> {
    const start = this.at.now as number;
    for (const way of [1, -1] as const) {
      for (let left = way > 0 ? MOST_NAMES : 2 * MOST_NAMES; left && !this.arrived && (await this.nudge(way)); left--);
    }
    while (!this.arrived && (this.at.now as number) < start && (await this.nudge(1)));
  }

  /** One arrow key. Returns how far the number moved. */
  private async nudge(way: Way): Promise<number> {
    const { now, min, max, amount } = this.at;
    if (now === (way > 0 ? max : min)) return 0;
    await this.hit(this.arrows[way > 0 ? 0 : 1]);
    if (this.at.now !== now) return (this.at.amount ?? 0) - (amount ?? 0) || way;
    if (this.moved || this.arrows[0] === "ArrowRight") return 0;
    this.arrows = ["ArrowRight", "ArrowLeft"];
    return this.nudge(way);
  }

  private async hit(key: string): Promise<void> {
    const { exchange } = this;
    const { now } = this.at;
    exchange.running.work.signal.throwIfAborted();
    if (exchange.leaving) throw new Departed();
    if (++this.presses > MOST_PRESSES)
      throw new Failure(
        "not_applied",
        `${this.name} stands at ${quote(clip(this.at.text, 60))} after ${MOST_PRESSES} keys; drag it near the value first`,
      );
    await exchange.tab.driver.input.press(parseChord(key)).catch(unlessClosed);
    await this.look();
    if (this.at.now === now) await exchange.running.settle().then(() => this.look());
    this.moved ||= this.at.now !== now;
  }

  private async look(): Promise<void> {
    const parts = this.exchange.left ? undefined : await this.exchange.ask("read").catch(unlessGone);
    if (!parts?.[0]) throw new Departed();
    [this.at] = parts;
  }

  private departed(error: unknown): never {
    unlessGone(error);
    throw new Departed();
  }
}

export const slide = (armed: Armed<"adjust">, name: string, text: string): Promise<string | undefined> =>
  new Slider(armed, name, text).move();
