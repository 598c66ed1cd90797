// One call at work: its tab, its turn on that tab, and the moves from one tab to another.
import { DefaultMaxChars, type LinkCall, LinkForget, LinkHold, type Step } from "../protocol.gen";
import { Failure } from "../shared/failure";
import { link } from "./link";
import { type Action, tellObservers } from "./observers";
import { isWebPage, refuseSite, siteAllowed } from "./sites";
import { state } from "./state";
import { restricted } from "./tab/frames";
import { activeTab, openTab, takeOpener } from "./tab/opening";
import { noteAttachedTabs, releaseIfIdle, tabOf } from "./tab/registry";
import type { Tab } from "./tab/tab";
import { ignore, sleep } from "./time";

/** A tab that we have just opened cannot be held up by an old dialog, only by a slow machine. */
export const NEW_TAB_PATIENCE_MS = 15_000;

export const noSuchTab = (id: number): Failure =>
  new Failure("no_tab", `there is no tab ${id}; list the tabs with browser_tabs`);

export interface CommonArgs {
  tabId?: number;
  max_chars?: number;
}

export interface Entry {
  /** The call begins by leaving the page, so it matters little what the tab shows now. */
  leaving?: boolean;
  /** The call could do harm in a tab that the agent did not mean. */
  blind?: boolean;
}

export class Work {
  /** What the reply must say first, such as that the popup has closed. */
  readonly notes: string[] = [];
  readonly maxChars: number;
  private current: Tab | undefined;
  private endTurn: (() => void) | undefined;
  private target: number | undefined;
  private actions = 0;

  constructor(
    readonly call: LinkCall,
    readonly signal: AbortSignal,
  ) {
    this.maxChars = (call.args as CommonArgs).max_chars || DefaultMaxChars;
    this.target = call.target;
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

  /** Takes the call's tab: the one named, else the run's target, else the active one. */
  async start(entry: Entry = {}): Promise<void> {
    const named = (this.call.args as CommonArgs).tabId;
    const id = named ?? this.target;
    if (id === undefined) return this.startOnActive(entry);
    try {
      await this.enter(id, entry);
    } catch (error) {
      if (!(error instanceof Failure && error.kind === "tab_closed")) throw error;
      if (id !== this.target) throw noSuchTab(id);
      const returned = named === undefined && (await this.returnToOpener(id));
      if (!returned) await link.request(LinkForget, { run: this.call.run, tab: id });
      if (!returned) throw error;
      if (entry.blind) throw new Failure("tab_closed", `${returned}. Nothing was done; look at that tab first`);
      this.notes.push(returned);
    }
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
      if (!(entry.leaving && error instanceof Failure && error.kind === "tab_held")) throw error;
      await this.startOnNew();
    }
  }

  async startOnNew(): Promise<void> {
    await this.enter(await openTab(this.call), { leaving: true }, NEW_TAB_PATIENCE_MS);
  }

  /** If the closed tab was a popup, makes its opener the target again and says so. */
  async returnToOpener(closed: number): Promise<string | undefined> {
    const opener = await takeOpener(closed);
    if (opener === undefined) return undefined;
    await this.enter(opener, {}, NEW_TAB_PATIENCE_MS);
    await link.request(LinkForget, { run: this.call.run, tab: closed });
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
    if (info?.discarded && !entry.leaving) {
      throw new Failure(
        "restricted_page",
        `tab ${id} was discarded by the browser to save memory; navigate it to its address to load it again`,
      );
    }
    if (id !== this.target || !state.sync.holds.some((hold) => hold.tab === id && hold.run === run))
      await link.request(LinkHold, { run, tab: id });
    this.target = id;
    this.current = tab;
    tab.call = this.call;
    if (info && (info.discarded || !isWebPage(info.url ?? ""))) await blank(id);
    // A page that is still loading may be slow to answer for that reason alone.
    const patience = patienceMs ?? (info?.status === "loading" && !entry.leaving ? 6000 : undefined);
    await tab
      .attach(patience)
      .catch((error) => (entry.leaving && error.kind === "page_blocked" ? undefined : Promise.reject(error)));
    noteAttachedTabs();
    await tellObservers((observer) => observer.callStarted?.(tab, this.call));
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

/** The debugger cannot attach to the browser's own pages, so the tab is emptied first. */
async function blank(id: number): Promise<void> {
  await chrome.tabs.update(id, { url: "about:blank" });
  for (let tries = 0; tries < 500; tries++) {
    const info = await chrome.tabs.get(id).catch(ignore);
    if (!info || (info.url === "about:blank" && info.status === "complete")) return;
    await sleep(10);
  }
}
