// What every part of a tab knows of it: whose it is, whether it lives, and how to stop waiting for it.
import type { LinkCall } from "../../protocol.gen";
import { Failure, failsAs } from "../../shared/failure";
import { siteAllowed } from "../sites";
import { unless, within } from "../time";
import { presentId } from "./swaps";

const ANSWER_MS = 20_000;
const MOST_QUEUED = 32;

const BLOCKED =
  "the page does not answer: it is busy, or blocked by a dialog that cannot be seen from here and that the user may have to close. Try again, or navigate the tab elsewhere";

export class TabCore {
  /** The call at work in the tab, or the last one. Its site rules go with every message to the page. */
  call: LinkCall | undefined;
  crashed = false;
  /** The browser has dropped the page to save memory. */
  discarded = false;
  /** Whether it is known to have a size, which a discard takes away. */
  hasSize = false;
  closed = false;
  /** Aborted, and replaced, when everything in flight must stop: a dialog, a crash, the tab's end. */
  private interruption = new AbortController();
  private queue: Promise<unknown> = Promise.resolve();
  private queued = 0;

  constructor(readonly id: number) {}

  /** Whether the call's site rules allow all of these. */
  allows(...sites: string[]): boolean {
    const { call } = this;
    return !call || sites.every((site) => siteAllowed(call, site));
  }

  get busy(): boolean {
    return this.queued > 0;
  }

  /** Waits for all who asked before, and gives the function that ends the turn. */
  async takeTurn(): Promise<() => void> {
    if (this.queued >= MOST_QUEUED)
      throw new Failure("busy", `tab ${this.id} has ${MOST_QUEUED} calls waiting; let them finish first`);
    this.queued++;
    const earlier = this.queue;
    const { promise, resolve } = Promise.withResolvers<void>();
    this.queue = promise;
    await earlier;
    return () => {
      this.queued--;
      resolve();
    };
  }

  interrupt(failure: Failure): void {
    this.interruption.abort(failure);
    this.interruption = new AbortController();
  }

  /** Holds work to a deadline, and ends it early if the page can no longer answer. */
  bounded<T>(work: Promise<T>, ms = ANSWER_MS): Promise<T> {
    if (this.closed) this.interruption.abort(this.closedFailure());
    return within(ms, unless(this.interruption.signal, work), () => {
      throw new Failure("page_blocked", BLOCKED);
    });
  }

  /** Whether the browser has given it another id. Then it is `closed` only under this one. */
  get swapped(): boolean {
    return presentId(this.id) !== this.id;
  }

  get swapWords(): string {
    return `the browser replaced the page, and its tab is now ${presentId(this.id)}; look at it again`;
  }

  /** What to tell of an error. Until then a swap travels as a closing, which nothing waits out or passes over. */
  explain(error: unknown): unknown {
    const isUnknownTab = !(error instanceof Failure) && String(error).includes(`No tab with id: ${this.id}`);
    if (this.swapped && (isUnknownTab || failsAs(error, "tab_closed"))) return new Failure("stale_ref", this.swapWords);
    return isUnknownTab ? this.closedFailure() : error;
  }

  closedFailure(): Failure {
    return new Failure(
      "tab_closed",
      `tab ${this.id} was closed; list the tabs and select another, or navigate, which opens a new one`,
    );
  }

  crashFailure(): Failure {
    return new Failure("page_crashed", `the page in tab ${this.id} crashed; reload it or navigate`);
  }
}
