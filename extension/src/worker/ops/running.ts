// One op while it runs: what every op's implementation is given.

import type { Prepared } from "../../page/act/exchange";
import type { ArgsOf, HandName, ReadyOf } from "../../page/act/hands";
import type { Purpose } from "../../page/act/locate";
import type { Op, Step } from "../../protocol.gen";
import { Failure } from "../../shared/failure";
import type { Point } from "../../shared/geometry";
import { opIs } from "../../shared/ops";
import type { Receipt } from "../../shared/page-message";
import { descend } from "../descend";
import { type Action, tellObservers } from "../observers";
import { DocumentGone, skipFrame, TOP, Unreadable } from "../tab/frames";
import type { Work } from "../work";
import { aimAt } from "./aiming";
import type { Effects } from "./effects";
import { Exchange, Slipped } from "./exchange";
import { waitUntil } from "./settle";
import {
  findNamed,
  findTarget,
  lastingSelectorOf,
  type Naming,
  named,
  queryInTop,
  type Target,
  writtenAs,
} from "./target";

/** Does the op and returns its line in the reply. */
export type Perform = (running: Running) => Promise<string>;

/** An exchange whose hand is armed. */
export interface Armed<Name extends HandName> {
  exchange: Exchange<Name>;
  ready: ReadyOf<Name>;
}

export interface Aimed<Name extends HandName> extends Armed<Name> {
  target: Target;
  /** The free point of the target in the top viewport, if its hand asked for one. */
  point: Point | undefined;
}

interface Seeking {
  purpose: Purpose;
  naming?: Naming;
  evenDisabled?: boolean;
}

export class Running {
  readonly action: Action;
  readonly step: Step;
  /** When the wait for the op's element ends. */
  until: number;
  /** Set when the input had to be made up in the page. */
  untrusted = false;
  private announced = false;
  private readonly exchanges = new Map<number, Pick<Exchange, "close" | "receipt">>();

  constructor(
    readonly work: Work,
    readonly op: Op,
    readonly effects: Effects,
  ) {
    this.action = work.newAction(op);
    work.tab.logs.acting = this.action;
    this.step = { op: op.op, ok: false, text: "" };
    this.until = Date.now() + (op.timeout_ms ?? work.call.wait_ms);
  }

  get namesElement(): boolean {
    return this.op.ref !== undefined || this.op.selector !== undefined;
  }

  /** The receipt of the op's latest exchange with each frame. */
  get receipts(): [frame: number, Receipt][] {
    return [...this.exchanges].map(([frame, { receipt }]) => [frame, receipt]);
  }

  markSecret(text: string): void {
    this.action.secret = true;
    this.work.tab.logs.secrets.learn(text);
  }

  /** Tells the observers that the op is about to act, once. */
  async announce(): Promise<void> {
    if (this.announced) return;
    this.announced = true;
    await tellObservers((observer) => observer.beforeOp?.(this.action));
  }

  /** For an op with no exchange. From here on, what the page does is the op's doing. */
  async begin(frame = TOP): Promise<void> {
    await this.announce();
    this.effects.arm();
    await this.effects.page.begin(frame);
  }

  async noteTarget(target: Target): Promise<void> {
    this.action.target = target;
    this.step.target = target.name;
    if (target.secret && opIs(this.op, "enters_text")) this.markSecret(this.op.text ?? "");
    if (target.secret && [...(this.op.key ?? "")].length === 1) this.markSecret("");
    if (this.work.call.trace) {
      const selector = await lastingSelectorOf(this.work, target).catch(skipFrame);
      if (selector) this.step.selector = selector;
    }
  }

  /** Finds the op's element, if it names one, for an op that gives it no input. */
  async lookAt(evenHidden = false): Promise<Target | undefined> {
    const { ref, selector } = this.op;
    const target = await findNamed(this.work, { ref, selector }, this.until, evenHidden);
    if (target) await this.noteTarget(target);
    return target;
  }

  /** Finds the op's element and acts on it, finding it anew if it slips away before any input is sent. */
  async on<Name extends HandName>(
    hand: Name,
    args: ArgsOf<Name>,
    seeking: Seeking,
    act: (aimed: Aimed<Name>) => Promise<string>,
  ): Promise<string> {
    const { naming = { ref: this.op.ref, selector: this.op.selector }, purpose, evenDisabled = false } = seeking;
    const sought = { naming, purpose, evenDisabled };
    for (let tries = 0; ; tries++) {
      try {
        await this.awaitArrival();
        const opened = tries ? undefined : await this.openAtOnce(hand, args, sought);
        const aimed = await this.aim(opened ?? (await this.openOnceFound(hand, args, sought)));
        if (aimed.exchange.leaving) throw new Slipped(aimed.target.name);
        return await act(aimed);
      } catch (error) {
        if (!(error instanceof Slipped) || (tries >= 2 && Date.now() >= this.until)) throw error;
      }
    }
  }

  /** Starts an op that names no element. Its hand touches nothing as it arms, so the observers are told after. */
  async within<Name extends HandName>(frame: number, hand: Name, args: ArgsOf<Name>): Promise<Armed<Name>> {
    await this.awaitArrival();
    const { effects } = this;
    const watching = await effects.page.watching(frame);
    const exchange = this.exchangeWith<Name>(frame);
    effects.arm();
    const prepared = await exchange.prepare(hand, args, { watching });
    await effects.page.begin(frame, prepared?.begun);
    return { exchange, ready: readyOf(prepared) };
  }

  /** As `within`, in the frame that has the focus. A page that changes meanwhile is not the one that was meant. */
  async atFocus<Name extends "key" | "type">(hand: Name, args: ArgsOf<Name>): Promise<Armed<Name>> {
    const { loading } = this.work.tab;
    const { commits } = loading;
    const armed = await this.within(TOP, hand, args);
    if (loading.commits > commits) throw new DocumentGone();
    if (!(armed.ready as ReadyOf<"key" | "type">).on?.frame) return armed;
    armed.exchange.close(false);
    return this.within((await descend(this.work)).frame, hand, args);
  }

  /** Gives the op a hand in another frame, or another hand in its own. That hand must need no aiming. */
  async beside<Name extends HandName>(
    frame: number,
    hand: Name,
    args: ArgsOf<Name>,
    handle?: string,
  ): Promise<Armed<Name>> {
    const exchange = this.exchangeWith<Name>(frame);
    const prepared = await exchange.prepare(hand, args, handle ? { handle } : {});
    return { exchange, ready: readyOf(prepared) };
  }

  private exchangeWith<Name extends HandName>(frame: number): Exchange<Name> {
    this.exchanges.get(frame)?.close(false);
    const exchange = new Exchange<Name>(this, frame);
    this.exchanges.set(frame, exchange);
    return exchange;
  }

  /** Input for a page that is on its way out could land on the next one. */
  private async awaitArrival(): Promise<void> {
    const { tab } = this.work;
    if (!tab.loading.pending.has(TOP)) return;
    await waitUntil(this.work, this.until, () => !tab.loading.pending.has(TOP) || tab.closed);
  }

  /** Most elements are in the top frame and there already, and one message then finds, checks, aims and arms. */
  private async openAtOnce<Name extends HandName>(hand: Name, args: ArgsOf<Name>, sought: Required<Seeking>) {
    const { work, effects } = this;
    const { naming, purpose, evenDisabled } = sought;
    // A trace's picture of the page comes between finding and aiming.
    const query = work.call.trace ? undefined : queryInTop(work, naming, purpose);
    if (!query) return undefined;
    const watching = await effects.page.watching(TOP);
    const exchange = this.exchangeWith<Name>(TOP);
    effects.arm();
    const prepared = await exchange.prepare(hand, args, { query, evenDisabled, watching }).catch((error) => {
      if (!(error instanceof DocumentGone || error instanceof Unreadable)) throw error;
      return undefined;
    });
    // What the page does while the element is waited for is not the op's doing.
    if (!prepared?.found) return void effects.endOp();
    const target = named(naming, prepared.found, TOP);
    await this.noteTarget(target);
    await Promise.all([this.announce(), effects.page.begin(TOP, prepared.begun)]);
    return { exchange, target, prepared };
  }

  private async openOnceFound<Name extends HandName>(hand: Name, args: ArgsOf<Name>, sought: Required<Seeking>) {
    const { naming, purpose, evenDisabled } = sought;
    const target = await findTarget(this.work, naming, { purpose, until: this.until, evenDisabled });
    await this.noteTarget(target);
    const exchange = this.exchangeWith<Name>(target.frame);
    await this.begin(target.frame);
    const prepared = await exchange.prepare(hand, args, { handle: target.handle }).catch((error) => {
      throw error instanceof DocumentGone || exchange.leaving ? new Slipped(writtenAs(naming)) : error;
    });
    return { exchange, target, prepared: prepared ?? {} };
  }

  /** Sees to whatever kept the hand from arming. */
  private async aim<Name extends HandName>(opened: {
    exchange: Exchange<Name>;
    target: Target;
    prepared: Prepared<ReadyOf<Name>>;
  }): Promise<Aimed<Name>> {
    const { exchange, target, prepared } = opened;
    refuseAs(prepared);
    const { aim, armed } = prepared;
    if (armed) return { exchange, target, ready: armed.ready, point: aim && "point" in aim ? aim.point : undefined };
    const point = await aimAt(exchange as Exchange, target, { first: aim });
    const ready = (await (exchange as Exchange).ask("arm")) as ReadyOf<Name>;
    return { exchange, target, ready, point };
  }

  /** The element that has taken the place of the op's own in its frame, if one has. */
  async successor(purpose: Purpose, frame: number): Promise<Target | undefined> {
    const { ref, selector } = this.op;
    const wanted = { purpose, until: 0, evenDisabled: true };
    const found = await findTarget(this.work, { ref, selector }, wanted).catch(skipFrame);
    return found?.frame === frame ? found : undefined;
  }

  settle(): Promise<void> {
    return this.effects.settle(this.op.timeout_ms);
  }

  /** Call once the op has settled or failed. */
  end(): void {
    const { logs } = this.action.tab;
    logs.acting = undefined;
    if (this.action.secret) this.step.secret = true;
    for (const exchange of this.exchanges.values()) {
      exchange.close(this.step.ok);
      for (const password of exchange.receipt.passwords ?? []) logs.secrets.learn(password);
    }
  }
}

function readyOf<Ready>(prepared: Prepared<Ready> | undefined): Ready {
  refuseAs(prepared);
  return prepared?.armed?.ready as Ready;
}

function refuseAs(prepared: Prepared | undefined): void {
  if (prepared?.refusal) throw new Failure(prepared.refusal.kind, prepared.refusal.message);
}
