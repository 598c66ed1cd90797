// The worker's end of an op's exchange with one frame.
import type { Prepared, Preparing } from "../../page/act/exchange";
import type { ArgsOf, HandName, HandOf, ReadyOf } from "../../page/act/hands";
import { Failure } from "../../shared/failure";
import type { Receipt } from "../../shared/page-message";
import { DocumentGone, TOP, Unreadable } from "../tab/frames";
import type { Tab } from "../tab/tab";
import { ignore } from "../time";
import type { Armed, Running } from "./running";
import { waitUntil } from "./settle";

/** The browser tells of a closed tab some time after its page has gone. */
const CLOSING_MS = 3000;
/** A step may wait for an element to hold still, or for a scroll to come to rest. */
const STEP_MS = 5000;

type Step = (...args: never[]) => unknown;
type StepName<Name extends HandName> = keyof HandOf<Name> & string;
type StepOf<Name extends HandName, Method extends StepName<Name>> = Extract<HandOf<Name>[Method], Step>;

/** The element went away before any input took effect, so it may be sought again. */
export class Slipped extends Failure {
  constructor(name: string) {
    super("stale_ref", `${name} keeps being replaced or moved, so it was not touched; wait for the page to calm down`);
  }
}

export class Exchange<Name extends HandName = HandName> {
  readonly tab: Tab;
  readonly receipt: Receipt = {};
  private readonly id = crypto.randomUUID();
  private readonly commits: number;
  /** A navigation that was already hanging when the op began does not stop it. */
  private readonly hanging: unknown[];
  private reader: (() => Promise<unknown>) | undefined;
  private readEarly: unknown;

  constructor(
    readonly running: Running,
    readonly frame: number,
  ) {
    this.tab = running.work.tab;
    this.commits = this.tab.loading.commits;
    this.hanging = [...this.tab.loading.pending.values()];
    this.tab.frames.receipts.set(this.id, this.receipt);
  }

  prepare(
    hand: Name,
    args: ArgsOf<Name>,
    subject: Pick<Preparing, "handle" | "query" | "evenDisabled" | "watching">,
  ): Promise<Prepared<ReadyOf<Name>> | undefined> {
    const request = { id: this.id, run: this.running.work.call.run, hand, args, ...subject };
    return this.tab.frames.callFor(STEP_MS, this.frame, "prepare", request) as Promise<Prepared<ReadyOf<Name>>>;
  }

  /** Calls a method of the op's hand. */
  async ask<Method extends StepName<Name>>(
    method: Method,
    ...args: Parameters<StepOf<Name, Method>>
  ): Promise<Awaited<ReturnType<StepOf<Name, Method>>>> {
    const answer = await this.tab.frames.callFor(STEP_MS, this.frame, "step", this.id, method, args);
    if (!answer) throw new DocumentGone();
    return (answer.value ?? undefined) as Awaited<ReturnType<StepOf<Name, Method>>>;
  }

  /** Keeps the op's input from the frames around its own. */
  async guardAround(input: ArgsOf<"bystand">): Promise<Armed<"bystand">[]> {
    const around = (await this.tab.frames.chain(this.frame)).slice(1);
    return Promise.all(around.map((frame) => this.running.beside(frame, "bystand", input)));
  }

  /** Settles the page, in the same message as the question. Its answer is undefined if the document has gone. */
  async settling<T>(question: Promise<T>): Promise<T | undefined> {
    const settled = this.running.settle();
    const reading = this.frame === TOP ? this.reader?.().catch(ignore) : undefined;
    const [answer, , read] = await Promise.all([question.catch(unlessGone), settled, reading]);
    this.readEarly = this.running.effects.settledAtOnce ? read : undefined;
    return answer;
  }

  /**
   * Gives a function that reads the op's result once the page has settled, or undefined if its document has gone.
   * The reading travels with the settling, and is made again only if that took longer.
   */
  readingBack<Result>(read: () => Promise<Result>): () => Promise<Result | undefined> {
    this.reader = read;
    return async () => {
      const early = this.readEarly as Result | undefined;
      this.readEarly = undefined;
      return this.left ? undefined : (early ?? read().catch(unlessGone));
    };
  }

  /** Whether the work is now on another page. */
  get left(): boolean {
    return this.running.work.tab !== this.tab || this.tab.closed || this.tab.loading.commits > this.commits;
  }

  /** Whether input sent now might reach a document that nothing guards. */
  get leaving(): boolean {
    const moves = [TOP, this.frame].map((frame) => this.tab.loading.pending.get(frame));
    return this.left || this.receipt.leaving === true || moves.some((move) => move && !this.hanging.includes(move));
  }

  /** The error for input that the page has no receipt of. `answered` says whether its document could still be asked. */
  async unreceived(input: string, answered: boolean): Promise<Failure> {
    const { tab } = this;
    if (answered) {
      const next = tab.prompts.standing() ?? "look at the page before trying again";
      return new Failure("not_applied", `${input} was sent, but the page did not receive it; ${next}`);
    }
    await waitUntil(this.running.work, Date.now() + CLOSING_MS, () => this.left || this.frame !== TOP || tab.crashed);
    if (tab.crashed) return tab.crashFailure();
    if (tab.closed && !tab.swapped)
      return new Failure(
        "tab_closed",
        `tab ${tab.id} closed as ${input} was sent, so it is not known whether that took effect; check before repeating it in another tab`,
      );
    return new Failure(
      "outcome_unknown",
      `the page was replaced just as ${input} was sent, and was not seen to receive it; look at the new page before trying again`,
    );
  }

  /** Nothing waits for this: it travels with the next call to the frame. */
  close(succeeded: boolean): void {
    if (!this.tab.frames.receipts.delete(this.id) || this.tab.closed) return;
    this.tab.frames.housekeep(this.frame, "close", this.id, succeeded).catch(ignore);
  }
}

/** An op's line, when its input arrived and its result is out of reach. */
export const unread = (line: string): string => `${line}, which moved or left the page before it could be read back`;

/** For a question to a document that the op's own input may have sent away. */
export function unlessGone(error: unknown): undefined {
  const gone = /^(tab_closed|site_denied|restricted_page|load_failed)$/;
  if (
    error instanceof DocumentGone ||
    error instanceof Unreadable ||
    (error instanceof Failure && gone.test(error.kind))
  )
    return undefined;
  throw error;
}

/** For input whose tab may close in answer to it. The receipt tells whether it did. */
export function unlessClosed(error: unknown): undefined {
  if (error instanceof Failure && error.kind === "tab_closed") return undefined;
  throw error;
}
