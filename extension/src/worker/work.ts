// One call at work: its tab, its turn on that tab, and the moves from one tab to another.

import { DefaultMaxChars, type LinkCall, LinkForget, LinkHold, type Step } from "../protocol.gen";
import { Failure, failsAs } from "../shared/failure";
import { ShutOut } from "./driver/driver";
import { link } from "./link";
import { type Action, tellObservers } from "./observers";
import { toolFor } from "./session";
import { isWebPage, refuseSite, siteAllowed } from "./sites";
import { state } from "./state";
import { showsWarning } from "./tab/closed-pages";
import { restricted } from "./tab/frames";
import { refuseLapsed } from "./tab/lapses";
import { warningFailure } from "./tab/load-failure";
import { activeTab, forgetOpener, livingOpener, openTab } from "./tab/opening";
import { noteAttachedTabs, releaseIfIdle, tabOf } from "./tab/registry";
import { ensureSize } from "./tab/showing";
import { presentId } from "./tab/swaps";
import type { Tab } from "./tab/tab";
import { askAhead } from "./view/numbers";

/** A tab that we have just opened cannot be held up by an old dialog, only by a slow machine. */
export const NEW_TAB_PATIENCE_MS = 15_000;

export const noSuchTab = (id: number): Failure =>
  new Failure("no_tab", `there is no tab ${id}; list the tabs with ${toolFor("browser_tabs")}`);

interface CommonArgs {
  tabId?: number;
  max_chars?: number;
}

export interface Entry {
  /** The call begins by leaving the page, so it matters little what the tab shows now. */
  leaving?: boolean;
  /** The call begins by loading a page of the tab's history. */
  loading?: boolean;
  /** The call begins by handing the tab to the user. */
  forUser?: boolean;
  /** The call could do harm in a tab that the agent did not mean. */
  blind?: boolean;
}

export class Work {
  /** What the reply must say first, such as that the popup has closed. */
  readonly notes: string[] = [];
  readonly maxChars: number;
  /** When the call must stop working and say how far it got. */
  readonly deadline: number;
  private current: Tab | undefined;
  private endTurn: (() => void) | undefined;
  private actions = 0;

  constructor(
    readonly call: LinkCall,
    readonly signal: AbortSignal,
    reservedChars = 0,
  ) {
    this.maxChars = ((call.args as CommonArgs).max_chars || DefaultMaxChars) - reservedChars;
    this.deadline = Date.now() + (call.stop_ms || Number.POSITIVE_INFINITY);
  }

  /** Ends a wait on the page, unless the tab has gone on to another call. */
  interrupt(failure: Failure): void {
    if (this.endTurn && this.current?.call === this.call) this.current.interrupt(failure);
  }

  get tab(): Tab {
    if (!this.current) throw new Failure("internal", "the call has no tab yet");
    return this.current;
  }

  get tabId(): number | undefined {
    return this.current?.id;
  }

  holderOf(tab: number): string | undefined {
    return state.sync.holds.find((hold) => hold.tab === tab && hold.run !== this.call.run)?.run_name;
  }

  /** The run's target, by the id that it has now. */
  get target(): number | undefined {
    const id = this.current?.id ?? this.call.target;
    return id === undefined ? undefined : presentId(id);
  }

  /** The tab that the call names, by the id that it has now. */
  get named(): number | undefined {
    const { tabId } = this.call.args as CommonArgs;
    return tabId ? presentId(tabId) : undefined;
  }

  /** Takes the call's tab: the one named, else the run's target, else the active one if the run never had any. */
  async start(entry: Entry = {}): Promise<void> {
    const { named, target } = this;
    const id = named ?? target;
    if (id === undefined)
      return this.call.lost
        ? this.startAfresh(`the target was lost when ${this.call.lost}`)
        : this.startOnActive(entry);
    try {
      await this.enter(id, entry);
    } catch (error) {
      if (presentId(id) !== id) return this.start(entry);
      if (!failsAs(error, "tab_closed")) throw error;
      if (id !== target) throw noSuchTab(id);
      await link.request(LinkForget, { run: this.call.run, tab: id });
      if (named !== undefined) throw error;
      if (entry.leaving) refuseLapsed(id, this.call);
      if (entry.leaving) return this.startAfresh(`tab ${id} was closed`);
      const opener = await livingOpener(id);
      if (opener === undefined) throw error;
      if (entry.blind)
        throw new Failure(
          "tab_closed",
          `tab ${id} was closed, so nothing was done; observe to go back to its opener, tab ${opener}, or select another`,
        );
      await this.enter(opener, entry, NEW_TAB_PATIENCE_MS);
      await forgetOpener(id);
      this.notes.push(`tab ${id} has closed; back on its opener, tab ${opener}`);
    }
  }

  private async startAfresh(loss: string): Promise<void> {
    await this.startOnNew();
    this.notes.push(`${loss}, so this is a new tab`);
  }

  private async startOnActive(entry: Entry): Promise<void> {
    const active = await activeTab();
    const free = active?.id !== undefined && !this.holderOf(active.id) && siteAllowed(this.call, active.url ?? "");
    if (entry.leaving && !free) return this.startOnNew();
    if (active?.id === undefined)
      throw new Failure("no_tab", "no tab attached, and the browser has none open; navigate to open one");
    try {
      await this.enter(active.id, entry);
    } catch (error) {
      if (!(entry.leaving && failsAs(error, "tab_held"))) throw error;
      await this.startOnNew();
    }
  }

  async startOnNew(): Promise<void> {
    await this.enter(await openTab(this.call), { leaving: true }, NEW_TAB_PATIENCE_MS);
  }

  /** If the closed tab was a popup, makes its opener the target again and says so. */
  async returnToOpener(closed: number): Promise<string | undefined> {
    const opener = await livingOpener(closed);
    if (opener === undefined || presentId(closed) !== closed) return undefined;
    await this.enter(opener, {}, NEW_TAB_PATIENCE_MS);
    await Promise.all([forgetOpener(closed), link.request(LinkForget, { run: this.call.run, tab: closed })]);
    return `tab ${closed} closed itself; back on its opener, tab ${opener}`;
  }

  /** Waits for the tab's turn, holds it for the run and attaches. */
  async enter(id: number, entry: Entry = {}, patienceMs?: number): Promise<void> {
    this.leave();
    const { run } = this.call;
    // Another run's tab is refused at once, rather than after that run's call.
    if (this.holderOf(id)) await link.request(LinkHold, { run, tab: id });
    const tab = tabOf(id);
    const endTurn = await tab.takeTurn();
    this.endTurn = () => {
      endTurn();
      releaseIfIdle(tab);
    };
    this.signal.throwIfAborted();
    if (tab.closed) throw tab.closedFailure();
    const info = tab.attached ? undefined : await chrome.tabs.get(id).catch(() => Promise.reject(tab.closedFailure()));
    // The run may lead its own tab away from a denied site, but has no other say over such a tab.
    if (info && !(entry.leaving && id === this.target)) refuseSite(this.call, info.url || info.pendingUrl || "");
    if (info && !entry.leaving && !isWebPage(info.url ?? "")) throw restricted(id, info.url ?? "");
    if (id !== this.target || !state.sync.holds.some((hold) => hold.tab === id && hold.run === run))
      await link.request(LinkHold, { run, tab: id });
    askAhead(run);
    this.current = tab;
    tab.call = this.call;
    if (info) {
      tab.discarded = info.discarded && !entry.leaving;
      tab.hasSize = Boolean(info.width) && !info.discarded;
    }
    if (info && entry.leaving && (info.discarded || !isWebPage(info.url || info.pendingUrl || "")))
      await tab.driver.navigation.leaveClosedPage();
    // A page that is still loading may be slow to answer for that reason alone, and a discarded one never does.
    const loadingMs = info?.status === "loading" && !entry.leaving ? 6000 : undefined;
    if (await this.attach(tab.discarded ? 0 : (patienceMs ?? loadingMs), entry)) {
      if (!entry.leaving && !entry.loading && !entry.forUser) throw warningFailure(this);
      if (entry.leaving && (await tab.driver.navigation.leaveClosedPage())) await this.attach(patienceMs, entry);
    }
    await ensureSize(tab);
    noteAttachedTabs();
    await tellObservers((observer) => observer.callStarted?.(tab, this.call));
  }

  /** Returns whether a security warning keeps the driver out. */
  private async attach(patienceMs: number | undefined, { leaving, loading }: Entry): Promise<boolean> {
    const { tab } = this;
    try {
      await tab.attach(patienceMs);
    } catch (error) {
      if (error instanceof ShutOut) return true;
      const { kind } = error as Failure;
      const needsNoPage =
        kind === "page_blocked" ? leaving || tab.discarded : kind === "page_crashed" && (leaving || loading);
      if (!needsNoPage) throw error;
    }
    return showsWarning(tab);
  }

  leave(): void {
    this.endTurn?.();
    this.endTurn = undefined;
  }

  newAction(op: Action["op"]): Action {
    return { id: `${this.call.id}.${++this.actions}`, call: this.call, tab: this.tab, op, secret: false };
  }

  /** Runs a tool that only looks, as one action for the observers. */
  async looking<T>(op: Action["op"], look: () => Promise<T>): Promise<T> {
    refuseLapsed(this.tab.id, this.call);
    const action = this.newAction(op);
    const step: Step = { op: op.op, ok: false, text: op.op };
    await tellObservers((observer) => observer.beforeOp?.(action));
    try {
      const result = await look();
      step.ok = true;
      return result;
    } catch (error) {
      step.text = (error as Error).message;
      throw error;
    } finally {
      await tellObservers((observer) => observer.afterOp?.(action, step));
    }
  }
}
