// An op as one exchange with the worker: `prepare`, the trusted input, the hand's own steps, `close`.
import type { Kind } from "../../protocol.gen";
import { Failure } from "../../shared/failure";
import type { Pushed, Receipt } from "../../shared/page-message";
import { ledgerOf } from "../model/ledger";
import { judgingOnce } from "../sight/visibility";
import { type Begun, begin, type Watching } from "../watch/batch";
import { type Aim, aim, aimInPlace } from "./aim";
import type { Hand, Scene } from "./hand";
import { type Held, heldBy } from "./handles";
import { HANDS, type HandName } from "./hands";
import { type Located, locate, type Query } from "./locate";
import { noteUnderWay } from "./under-way";

/** The port that a call came by. */
export interface Line {
  push(pushed: Pushed): void;
  closed: AbortSignal;
}

export interface Preparing {
  id: string;
  run: string;
  hand: HandName;
  args: unknown;
  /** The op's element: one that was found before, or one to find now. */
  handle?: string;
  query?: Query;
  evenDisabled?: boolean;
  /** Given if the op is yet to begin in this frame. */
  watching?: Watching;
}

export interface Prepared<Ready = unknown> {
  found?: Located;
  begun?: Begun;
  aim?: Aim;
  /** Absent when the element is not at hand yet, and the worker must see to that. */
  armed?: { ready: Ready };
  /** Told rather than thrown, so that the worker still learns what was found. */
  refusal?: { kind: Kind; message: string };
}

class Exchange implements Scene {
  readonly hand: Hand<unknown>;
  readonly signal: AbortSignal;
  readonly id: string;
  readonly run: string;
  steady = true;
  private readonly ending = new AbortController();
  private readonly row;

  constructor(
    { id, run, hand, args }: Preparing,
    readonly target: Held | undefined,
    private readonly line: Line,
  ) {
    this.id = id;
    this.run = run;
    this.signal = this.ending.signal;
    this.row = target && ledgerOf(run).followRow(target.element, HANDS[hand].edits);
    this.hand = new HANDS[hand](this, args as never);
    const until = { signal: this.signal };
    // No guard may outlast its worker, or come back with a page from the history.
    line.closed.addEventListener("abort", () => this.end(), until);
    addEventListener("pagehide", (event) => event.isTrusted && this.end(), until);
    window.navigation?.addEventListener("navigate", (event) => this.noteLeaving(event), until);
  }

  tell(receipt: Receipt): void {
    this.steady &&= !(receipt.irregular || receipt.leaving);
    this.line.push({ exchange: this.id, receipt });
  }

  lostItsRow(element: Element): boolean {
    return element === this.target?.element && element.isConnected && this.row?.fate() === "lost";
  }

  private noteLeaving(event: NavigateEvent): void {
    if (event.destination.sameDocument || event.downloadRequest !== null) return;
    // A router may still keep the move within the document.
    const tellIfGoing = () => event.defaultPrevented || navigation.transition || this.tell({ leaving: true });
    void scheduler.postTask(tellIfGoing, { priority: "user-blocking" });
  }

  end(succeeded = false): void {
    if (succeeded) this.row?.finish();
    this.ending.abort();
    if (current === this) current = undefined;
  }
}

/** From an op's `prepare` until its `close`, or the next `prepare`. */
let current: Exchange | undefined;

function refuse(prepared: Prepared, error: unknown): Prepared {
  if (!(error instanceof Failure)) throw error;
  return { ...prepared, refusal: { kind: error.kind, message: error.message } };
}

/** Finds the element, starts the exchange, and aims if that moves nothing. It only reads the page. */
function open(request: Preparing, line: Line): { hand: Hand<unknown>; prepared: Prepared; unaimed?: Held } | undefined {
  const { run, query, watching } = request;
  const prepared: Prepared = {};
  if (query) {
    const location = locate(run, query);
    if (!("found" in location) || (location.found.disabled && !request.evenDisabled)) return undefined;
    prepared.found = location.found;
  }
  const handle = prepared.found?.handle ?? request.handle;
  const target = handle === undefined ? undefined : heldBy(handle);
  current = new Exchange(request, target, line);
  noteUnderWay(current);
  const { hand } = current;
  if (watching) prepared.begun = begin(watching);
  try {
    if (!hand.check() || !target) return { hand, prepared };
    prepared.aim = aimInPlace(target);
    return prepared.aim ? { hand, prepared } : { hand, prepared, unaimed: target };
  } catch (error) {
    return { hand, prepared: refuse(prepared, error) };
  }
}

async function prepare(this: Line, request: Preparing): Promise<Prepared | undefined> {
  current?.end();
  const opened = judgingOnce(() => open(request, this));
  if (!opened || opened.prepared.refusal) return opened?.prepared;
  const { hand, prepared, unaimed } = opened;
  try {
    if (unaimed) prepared.aim = await aim(request.run, unaimed, {});
    // Only the worker can tell whether the frames around this one leave the point free.
    if (!prepared.aim || ("point" in prepared.aim && window === top)) prepared.armed = { ready: await hand.arm() };
    return prepared;
  } catch (error) {
    return refuse(prepared, error);
  }
}

/** Calls a method of the hand. A document that came since knows nothing of the exchange, and answers nothing. */
async function step(id: string, method: string, args: unknown[]): Promise<{ value: unknown } | undefined> {
  if (current?.id !== id) return undefined;
  const { hand, signal } = current;
  const work = hand[method as keyof Hand] as (...args: unknown[]) => unknown;
  // JSON turned the absent arguments into null.
  const given = args.map((arg) => arg ?? undefined);
  try {
    return { value: await work.apply(hand, given) };
  } catch (error) {
    // A step may run on in a document that has been put away, whose window then refuses it.
    if (signal.aborted && !(error instanceof Failure)) return undefined;
    throw error;
  }
}

export const endExchange = (): void => current?.end();

export const exchangeCalls = {
  prepare,
  step,
  close: (id: string, succeeded: boolean) => (current?.id === id ? current.end(succeeded) : undefined),
};
