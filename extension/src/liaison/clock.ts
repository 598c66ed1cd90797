// A clock for a background tab, where every timer waits for up to a second. The worker's do not, so it is asked to tick.
import { firstIndex } from "../shared/bisect";

const NEVER = Number.POSITIVE_INFINITY;

export class Clock {
  private readonly waiting: { time: number; run: () => void }[] = [];
  private tickAt = NEVER;
  private timer: number | undefined;

  constructor(private readonly askForTick: (ms: number) => void) {}

  at(time: number, run: () => void): void {
    const { waiting } = this;
    const place = firstIndex(waiting.length, (index) => (waiting[index]?.time ?? NEVER) > time);
    waiting.splice(place, 0, { time, run });
    this.advance();
  }

  tick(): void {
    this.tickAt = NEVER;
    this.advance();
  }

  private advance(): void {
    const { waiting } = this;
    const now = performance.now();
    const due = firstIndex(waiting.length, (index) => (waiting[index]?.time ?? NEVER) > now);
    // A task with no delay is not held back. One each lets promises settle in between, as they do between timers.
    for (const { run } of waiting.splice(0, due)) void scheduler.postTask(() => run());
    const next = waiting[0]?.time ?? NEVER;
    if (next >= this.tickAt) return;
    this.tickAt = next;
    const ms = Math.ceil(next - now);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.tick(), ms);
    if (document.hidden) this.askForTick(ms);
  }
}
