// Turns a list's pages with the op's `next`.
import { Failure, failsAs } from "../../shared/failure";
import { clickOn } from "../ops/pointer";
import type { Running } from "../ops/running";
import { findTarget, poll } from "../ops/target";
import type { Listing } from "./listing";

/** A pager may be drawn, or enabled again, a moment after its rows. */
const PAGER_MS = 400;
/** The page has settled by then, so only what cannot be watched is waited for. */
const TURN_MS = 3000;

/** Why there is no further page. With a `doubt`, there may be. */
export interface Stop {
  why: string;
  doubt?: string;
}

export class Paging {
  private readonly seen = new Map<string, number>();
  private wasControl = false;

  constructor(
    private readonly running: Running,
    private readonly listing: Listing,
    private readonly next: string,
  ) {}

  note(digest: string, page: number): void {
    this.seen.set(digest, page);
  }

  private async state(): Promise<"on" | "disabled" | "gone"> {
    const { work } = this.running;
    try {
      const target = await findTarget(
        work,
        { selector: this.next },
        { purpose: "click", until: 0, evenDisabled: true },
      );
      const { off, control } = await work.tab.frames.call(target.frame, "pagerState", target.handle);
      // The last page may show the link's words with no link.
      if (off || (this.wasControl && !control)) return "disabled";
      this.wasControl = control;
      return "on";
    } catch (error) {
      if (failsAs(error, "not_found", "not_actionable", "stale_ref")) return "gone";
      if (failsAs(error, "ambiguous"))
        throw new Failure(
          "ambiguous",
          `next ${(error as Failure).message.replace(/; use one.*/, "")}; narrow it, or add >> nth=0`,
        );
      throw error;
    }
  }

  /** Refuses a selector that is malformed or matches several, before any row is taken. */
  async check(): Promise<void> {
    await this.state();
  }

  private async click(): Promise<void> {
    const { running } = this;
    const { step, action } = running;
    // The op's own element stays the one that a record and a flow know.
    const [{ target, selector }, acted] = [step, action.target];
    running.until = Date.now() + this.listing.patienceMs;
    try {
      await running.on("click", undefined, { purpose: "click", naming: { selector: this.next } }, async (aimed) => {
        await clickOn(aimed.exchange, aimed.target, {}, aimed.point);
        return "";
      });
    } finally {
      Object.assign(step, { target, selector });
      Object.assign(action, { target: acted });
    }
  }

  /** Opens the page after this one, or says why there is none. */
  async turn(page: number): Promise<Stop | undefined> {
    const { running, listing } = this;
    const { work, op } = running;
    let state = "";
    await poll(work, Date.now() + PAGER_MS, async () => {
      state = await this.state();
      return state === "on" || undefined;
    });
    if (state === "gone" && page === 1)
      return { why: "as next matches nothing", doubt: "check next, if there are more pages" };
    if (state !== "on") return { why: `as next is ${state}` };
    await this.click();
    let lack = "missing";
    const digest = await poll(work, Date.now() + (op.timeout_ms ?? TURN_MS), async () => {
      const opening = (await listing.findAgain()) ? await listing.open() : { not: "missing" };
      if (typeof opening === "string" && this.seen.get(opening) !== page) return opening;
      lack = typeof opening === "string" ? "unchanged" : opening.not;
      return undefined;
    });
    if (digest === undefined) return this.withoutRows(lack, page + 1);
    const earlier = this.seen.get(digest);
    if (earlier) return { why: `as next led back to the rows of page ${earlier}`, doubt: "next is not disabled" };
    if (digest !== "grown") this.note(digest, page + 1);
    return undefined;
  }

  private async withoutRows(lack: string, page: number): Promise<Stop> {
    if (lack === "missing") throw new Failure("not_found", `page ${page} shows no such rows; look at it`);
    const why = lack === "empty" ? `as page ${page} is empty` : "as next brought no other rows";
    const state = await this.state();
    if (state === "on") return { why, doubt: "next is not disabled; if the page is slow, raise timeout_ms" };
    return { why, doubt: `next is ${state} now, but may only be waiting for them` };
  }
}
