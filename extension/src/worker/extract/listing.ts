// The list that `extract` works on, as the worker sees it: found in some frame, and read a page at a time.
import type { ExtractArgs, PageEnd, Told } from "../../page/act/extract";
import type { ReadyOf } from "../../page/act/hands";
import { splitFrames } from "../../page/selectors/parse";
import { MaxExtractMS } from "../../protocol.gen";
import { Failure, failsAs } from "../../shared/failure";
import type { Exchange } from "../ops/exchange";
import type { Running } from "../ops/running";
import { findTarget, poll, type Target, writtenAs } from "../ops/target";
import { DocumentGone, skipFrameNoting, TOP } from "../tab/frames";
import { refNumber } from "../view/refs";
import type { Sheet } from "./sheet";

type Found = NonNullable<ReadyOf<"extract">>;
type Opening = Extract<Told, { page: unknown }>["page"];

const SILENT_FRAME = "a frame that did not answer may have a larger list; name the one that you mean";

export class Listing {
  found!: Found;
  end: PageEnd | undefined;
  readonly doubts = new Set<string>();
  /** How long to wait for rows that are on their way. */
  readonly patienceMs: number;
  private exchange!: Exchange<"extract">;
  private frame = TOP;
  private readonly deadline = Date.now() + MaxExtractMS;

  constructor(private readonly running: Running) {
    this.patienceMs = running.op.timeout_ms ?? running.work.call.wait_ms;
  }

  private async armIn(frame: number, target: Target | undefined): Promise<Found | undefined> {
    const { op } = this.running;
    const part = op.selector && !target?.inner ? splitFrames(op.selector).at(-1) : undefined;
    const args: ExtractArgs = {
      handle: target?.inner ? undefined : target?.handle,
      selector: target && part && refNumber(part) === undefined ? part : undefined,
      links: op.as === "links",
      paged: op.next !== undefined,
      patienceMs: this.patienceMs,
      earlier: this.end && { address: this.found.address, bookmark: this.end.bookmark },
    };
    const { exchange, ready } = await this.running.beside(frame, "extract", args);
    this.exchange = exchange;
    return ready;
  }

  private target(until: number): Promise<Target> {
    const { ref, selector } = this.running.op;
    const wanted = { purpose: "any", until, evenDisabled: true, anyMatch: true } as const;
    return findTarget(this.running.work, { ref, selector }, wanted);
  }

  /** The frame with the largest list. */
  private async likeliestFrame(): Promise<number> {
    const { work, op } = this.running;
    const frames = op.as === "links" ? [] : await work.tab.frames.list();
    let best = { frame: TOP, weight: 0 };
    this.doubts.delete(SILENT_FRAME);
    const passOver = skipFrameNoting(() => this.doubts.add(SILENT_FRAME));
    for (const frame of frames.length > 1 ? frames : []) {
      const weight = (await this.armIn(frame, undefined).catch(passOver))?.weight ?? 0;
      if (weight > best.weight) best = { frame, weight };
    }
    return best.frame;
  }

  /** Finds the list, waiting for it if need be. Returns how the reply calls it. */
  async find(): Promise<string> {
    const { running } = this;
    const { work, until } = running;
    let target: Target | undefined;
    const found = await poll(work, until, async () => {
      target = running.namesElement ? await this.target(until) : undefined;
      const inner = target?.inner && (await work.tab.frames.heldIn(target.frame, target.handle));
      this.frame = inner ?? target?.frame ?? (await this.likeliestFrame());
      return this.armIn(this.frame, target);
    });
    if (!found)
      throw new Failure(
        "not_found",
        `${target ? writtenAs(running.op) : "the page"} shows no table, grid or list of like cards; give a selector that matches each row, or read the page`,
      );
    if (target) await running.noteTarget(target);
    // A selector that was found for one row would, in a flow, stand for the others.
    if (running.op.selector && refNumber(running.op.selector) === undefined) delete running.step.selector;
    await running.begin(this.frame);
    this.found = found;
    return `the ${found.kind}${target ? ` at ${writtenAs(running.op)}` : ""}`;
  }

  /** Finds the same list after a click on `next`. */
  async findAgain(): Promise<boolean> {
    const { running } = this;
    const absent = (error: unknown) =>
      failsAs(error, "not_found", "stale_ref", "not_actionable") ? undefined : Promise.reject(error);
    const target = running.namesElement ? await this.target(0).catch(absent) : undefined;
    if (!target && running.op.selector && this.found.address?.named) return false;
    this.frame = target && !target.inner ? target.frame : this.frame;
    return (await this.armIn(this.frame, target)) !== undefined;
  }

  /** Sees to the page's pauses until it has something to tell. */
  private async hear(): Promise<Exclude<Told, { pause: unknown }>> {
    const { running, exchange } = this;
    const { work, effects } = running;
    for (let settled = false; ; ) {
      work.signal.throwIfAborted();
      if (Date.now() > this.deadline)
        throw new Failure("limit", `it passed its limit of ${MaxExtractMS / 60_000} minutes; narrow the list first`);
      const told: Told | undefined = await exchange.ask("next", settled);
      if (!told || exchange.left) throw new DocumentGone();
      if (!("pause" in told)) return told;
      settled = told.pause === "settle" || work.tab.requests.pending;
      if (settled) await running.settle();
      // Requests are counted anew, or after a few they would pass for a poll.
      if (!work.tab.requests.pending) work.tab.requests.begin();
      else if (effects.stillLoading) throw new Failure("timeout", "a request that it made got no answer; try again");
    }
  }

  async open(): Promise<Opening> {
    return ((await this.hear()) as { page: Opening }).page;
  }

  /** Takes the page that was opened, or as much of it as the sheet has room for. */
  async take(sheet: Sheet, page: number): Promise<void> {
    while (!sheet.full) {
      const told = await this.hear();
      if ("page" in told) continue;
      for (const doubt of told.doubts) this.doubts.add(doubt);
      if ("bookmark" in told) {
        this.end = told;
        return;
      }
      await sheet.add(told, page, this.found.kind !== "list");
    }
  }

  async putBack(): Promise<void> {
    await this.exchange.settling(this.exchange.ask("finish"));
  }
}
