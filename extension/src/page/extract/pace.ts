// Waiting between moves: briefly for the page to draw, or for all that it has set off, which only the worker can tell.
import { LONGEST_TIMER_MS } from "../../shared/hook-events";
import { sleep } from "../../shared/sleep";
import { onMutations } from "../watch/mutations";
import { afterTasks, beginOp, expectScroll, nextFrame, tellHook } from "../watch/quiet";

const MOST_FRAMES = 12;
const RETRY_MS = 100;

/** What the worker is asked for. It answers whether it let the page settle, as after a move it does for requests. */
export type Pause = { pause: "moved" | "settle" };
export type Paced<Result = void, Told = never> = AsyncGenerator<Pause | Told, Result, boolean>;

export class Pace {
  /** Whether the page has settled since it was last moved. */
  settled = false;
  /** Set for a page that shows no sign of being unfinished when it is. */
  patient = false;
  mutations = 0;

  constructor(until: AbortSignal) {
    onMutations(() => this.mutations++, until);
  }

  /** Follows each move. */
  async *moved(patient = this.patient): Paced {
    await this.drawn();
    if (patient) yield* this.settle();
    else this.settled = yield { pause: "moved" };
  }

  /** Waits as patiently for a list that was not moved, and so has no scrolling to hear of. */
  async *stayed(): Paced {
    await this.drawn();
    this.settled = yield { pause: "settle" };
  }

  /** Lasts until a frame in which the page drew nothing. */
  private async drawn(): Promise<void> {
    // The page's timers are counted anew, or after a few moves they would pass for a clock.
    if (this.settled && !tellHook(LONGEST_TIMER_MS)) beginOp();
    this.settled = false;
    await nextFrame();
    for (let frames = 0, before = -1; frames < MOST_FRAMES && before !== this.mutations; frames++) {
      await afterTasks();
      before = this.mutations;
      await nextFrame();
    }
  }

  async *settle(): Paced {
    // What watches for a box to come into view hears of it only after a frame.
    expectScroll();
    this.settled = yield { pause: "settle" };
  }

  /** Returns whether the wait was over in time. */
  async *until(done: () => boolean, limitMs: number): Paced<boolean> {
    for (const end = performance.now() + limitMs; !done(); yield* this.settle()) {
      if (performance.now() > end) return false;
      await sleep(RETRY_MS);
    }
    return true;
  }
}
