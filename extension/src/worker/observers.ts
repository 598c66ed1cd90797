// Features that follow what calls do, such as the recorder, without the ops knowing of them.
import type { LinkCall, Op, Step } from "../protocol.gen";
import type { Point } from "../shared/geometry";
import type { Tab } from "./tab/tab";

/** An op, or a tool's call that is not a batch; `op.op` is then the tool's verb, such as "observe". */
export interface Action {
  id: string;
  call: LinkCall;
  tab: Tab;
  op: Omit<Op, "op"> & { op: string };
  target?: { frame: number; handle: string; name: string };
  /** Whether the op's text or key goes into a password field. */
  secret: boolean;
}

export interface Observer {
  /** The tab is attached and nothing has been done in it yet. Also called for each popup followed. */
  callStarted?(tab: Tab, call: LinkCall): Promise<void>;
  /** The op has its element, if it takes one, and is about to act. */
  beforeOp?(action: Action): Promise<void>;
  /** Pointer input is about to go to this point of the top viewport. */
  input?(action: Action, point: Point): Promise<void>;
  /** Always follows beforeOp, once the page has settled or the op has failed. */
  afterOp?(action: Action, step: Step): Promise<void>;
  runEnded?(run: string): void;
  /** The service went away. */
  disconnected?(): void;
}

const observers: Observer[] = [];

export function addObserver(observer: Observer): void {
  observers.push(observer);
}

/** An observer's failure never fails the call. */
export async function tellObservers(tell: (observer: Observer) => unknown): Promise<void> {
  const told = async (observer: Observer) => tell(observer);
  await Promise.all(observers.map((observer) => told(observer).catch(console.warn)));
}
