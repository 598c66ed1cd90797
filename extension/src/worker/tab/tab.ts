// One driven tab: its debugger session and what is known of its page.

import type { Protocol } from "devtools-protocol";
import type { LinkCall } from "../../protocol.gen";
import { Failure } from "../../shared/failure";
import { HOOK_BINDING } from "../../shared/hook-events";
import { tellObservers } from "../observers";
import { pausedFailure, state } from "../state";
import { ignore, sleep, unless, within } from "../time";
import { Chooser } from "./chooser";
import { Departure } from "./departure";
import { Dialogs } from "./dialogs";
import { Drawing } from "./drawing";
import { Frames } from "./frames";
import { Listeners } from "./listeners";
import { Loading } from "./loading";
import { Logs } from "./logs";
import { Prompts } from "./prompts";
import { Provenance } from "./provenance";
import { Rendering } from "./rendering";
import { Requests } from "./requests";
import { SignIn } from "./sign-in";
import { Worlds } from "./worlds";

const COMMAND_MS = 20_000;
/** A dialog that opened while we were detached shows only as silence. */
const FIRST_ANSWER_MS = 1700;
const MOST_QUEUED = 32;

const BLOCKED =
  "the page does not answer: it is busy, or blocked by a dialog that cannot be seen from here and that the user may have to close. Try again, or navigate the tab elsewhere";

/** The debugger was shut out of the tab, by another extension's frame. */
export class LockedOut extends Failure {
  constructor() {
    super(
      "restricted_page",
      "another extension's frame, such as a password manager's menu, locks the debugger out of this tab; close it or reload the page",
    );
  }
}

let hookSource: Promise<string> | undefined;

export class Tab {
  readonly chooser = new Chooser(this);
  readonly departure = new Departure(this);
  readonly dialogs = new Dialogs(this);
  readonly drawing = new Drawing(this);
  readonly frames = new Frames(this);
  readonly listening = new Listeners(this);
  readonly loading = new Loading();
  readonly prompts = new Prompts(this);
  readonly provenance = new Provenance();
  readonly logs = new Logs(this.provenance);
  readonly rendering = new Rendering(this);
  readonly requests = new Requests();
  readonly signIn = new SignIn(this);
  readonly worlds = new Worlds(this);
  /** The debugger sessions of frames in other processes. */
  readonly sessions = new Set<string>();
  /** The call at work in the tab, or the last one. Its site rules go with every message to the page. */
  call: LinkCall | undefined;
  attached = false;
  lockedOut = false;
  crashed = false;
  /** The browser has dropped the page to save memory. */
  discarded = false;
  closed = false;
  /** Aborted, and replaced, when everything in flight must stop: a dialog, a crash, the tab's end. */
  private interruption = new AbortController();
  private setUp: Promise<unknown> | undefined;
  private connecting: Promise<void> | undefined;
  private answered = false;
  private queue: Promise<unknown> = Promise.resolve();
  private queued = 0;
  private readonly listeners = new Set<(method: string, params: unknown, sessionId?: string) => void>();

  constructor(readonly id: number) {}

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
  bounded<T>(work: Promise<T>, ms = COMMAND_MS): Promise<T> {
    if (this.closed) this.interruption.abort(this.closedFailure());
    return within(ms, unless(this.interruption.signal, work), () => {
      throw new Failure("page_blocked", BLOCKED);
    });
  }

  async send<Result = unknown>(method: string, params: object = {}, sessionId?: string, ms?: number): Promise<Result> {
    if (state.settings.paused) throw pausedFailure();
    try {
      return (await this.bounded(this.command(method, params, sessionId), ms)) as Result;
    } catch (error) {
      if (error instanceof Failure || !/not attached|Detached while|different extension/i.test(String(error)))
        throw error;
      await chrome.tabs.get(this.id).catch(() => Promise.reject(this.closedFailure()));
      throw new LockedOut();
    }
  }

  private command(method: string, params: object, sessionId?: string): Promise<unknown> {
    return chrome.debugger.sendCommand(
      { tabId: this.id, ...(sessionId ? { sessionId } : {}) },
      method,
      params as Record<string, unknown>,
    );
  }

  /** Sends a command to the page and to each of its frames in other processes, and waits for none. */
  broadcast(method: string, params: object): void {
    for (const sessionId of [undefined, ...this.sessions]) this.command(method, params, sessionId).catch(ignore);
  }

  closedFailure(): Failure {
    return new Failure(
      "tab_closed",
      `tab ${this.id} was closed; list the tabs and select another, or navigate, which opens a new one`,
    );
  }

  /** Listens to the debugger's events until the returned function is called. */
  listen(listener: (method: string, params: unknown, sessionId?: string) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Attaches if need be. When another extension's frame prevents it, the content script still works. */
  async attach(patienceMs = FIRST_ANSWER_MS): Promise<void> {
    if (state.settings.paused) throw pausedFailure();
    if (!this.attached) {
      this.connecting ??= this.connect().finally(() => {
        this.connecting = undefined;
      });
      await this.connecting;
    }
    if (!this.attached || this.answered || this.dialogs.open || this.crashed) return;
    await this.bounded(this.setUp ?? Promise.resolve(), patienceMs);
  }

  /** As attach, but removes the frames that lock the debugger out. Returns whether it is attached. */
  async insist(): Promise<boolean> {
    for (let tries = 0; !this.attached && tries < 4; tries++) {
      if (tries) await sleep(30 * tries);
      for (const frame of await this.frames.list())
        await this.frames.housekeep(frame, "evictForeignFrames").catch(ignore);
      await this.attach(COMMAND_MS).catch(ignore);
    }
    return this.attached;
  }

  /** As insist, for work that cannot be imitated without the debugger. */
  async requireDebugger(): Promise<void> {
    if (!(await this.insist())) throw new LockedOut();
  }

  private async connect(): Promise<void> {
    try {
      await chrome.debugger.attach({ tabId: this.id }, "1.3");
    } catch (error) {
      const reason = (error as Error).message;
      if (/No tab with/.test(reason)) throw this.closedFailure();
      this.lockedOut = /different extension/.test(reason);
      if (this.lockedOut) return;
      // The attachment of an earlier worker outlives it. A new one replays the page's worlds and frames.
      const ours =
        /already attached/.test(reason) && (await this.command("Target.getTargetInfo", {}).then(() => true, ignore));
      if (!ours)
        throw new Failure(
          "restricted_page",
          `the browser does not let tab ${this.id} be driven (${reason}); use another tab`,
        );
      await this.dialogs.restore();
      if (!this.dialogs.open) {
        await chrome.debugger.detach({ tabId: this.id });
        return this.connect();
      }
    }
    this.attached = true;
    this.lockedOut = false;
    this.answered = false;
    // A tab that a run has just opened has no earlier messages.
    if (!this.loading.starts || this.logs.entries.console.length) this.logs.since = Date.now();
    this.setUp = this.prepare();
  }

  private async prepare(): Promise<void> {
    const enabled = this.prepareSession();
    const steps = [
      this.command("Emulation.setFocusEmulationEnabled", { enabled: true }),
      this.command("Performance.enable", {}),
      // It tells of a crash from before we came.
      this.command("Inspector.enable", {}),
    ];
    if (state.session) {
      const { width, height } = state.session;
      steps.push(
        this.command("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: 1, mobile: false }),
      );
    }
    this.drawing.keepUp();
    await Promise.allSettled([enabled, ...steps]);
    this.answered = true;
  }

  private async prepareSession(sessionId?: string): Promise<void> {
    hookSource ??= fetch("hook.js").then((response) => response.text());
    const commands: [string, object][] = [
      ["Page.enable", {}],
      ["Runtime.enable", {}],
      ["Runtime.addBinding", { name: HOOK_BINDING }],
      ["Network.enable", { maxPostDataSize: 65_536 }],
      [
        "Target.setAutoAttach",
        { autoAttach: true, waitForDebuggerOnStart: false, flatten: true, filter: [{ type: "iframe" }] },
      ],
    ];
    const surveyed = this.command("Page.getFrameTree", {}, sessionId).then((answer) =>
      this.provenance.survey((answer as Protocol.Page.GetFrameTreeResponse).frameTree, sessionId),
    );
    const sent = [surveyed, ...commands.map(([method, params]) => this.command(method, params, sessionId))];
    sent.push(
      hookSource.then((source) =>
        this.command("Page.addScriptToEvaluateOnNewDocument", { source, runImmediately: true }, sessionId),
      ),
    );
    await Promise.allSettled(sent);
  }

  onEvent(method: string, params: unknown, sessionId?: string): void {
    if (method === "Target.attachedToTarget") {
      const child = (params as Protocol.Target.AttachedToTargetEvent).sessionId;
      this.sessions.add(child);
      void this.prepareSession(child);
    } else if (method === "Target.detachedFromTarget") {
      const child = (params as Protocol.Target.DetachedFromTargetEvent).sessionId;
      this.sessions.delete(child);
      this.worlds.forget(child);
      this.requests.forget(child);
    } else if (method === "Inspector.targetCrashed" && !sessionId) {
      this.crashed = true;
      this.interrupt(this.crashFailure());
    } else if (method === "Inspector.targetReloadedAfterCrash" && !sessionId) {
      // What was asked of the crashed page came to nothing.
      this.setUp = this.prepare();
    }
    for (const part of [
      this.provenance,
      this.dialogs,
      this.loading,
      this.logs,
      this.requests,
      this.worlds,
      this.chooser,
      this.departure,
      this.prompts,
      this.signIn,
    ])
      part.onEvent(method, params, sessionId);
    for (const listener of this.listeners) listener(method, params, sessionId);
    void tellObservers((observer) => observer.event?.(this, method, params, sessionId));
  }

  crashFailure(): Failure {
    return new Failure("page_crashed", `the page in tab ${this.id} crashed; reload it or navigate`);
  }

  onDetached(): void {
    if (!this.attached) return;
    this.attached = false;
    this.drawing.noteStopped();
    this.sessions.clear();
    this.provenance.clear();
    this.worlds.clear();
    this.rendering.forget();
    this.requests.clear();
    this.signIn.clear();
    this.prompts.app.onDetached();
    this.dialogs.forget();
    void tellObservers((observer) => observer.detached?.(this));
  }

  onClosed(): void {
    this.closed = true;
    this.onDetached();
    this.interrupt(this.closedFailure());
  }

  /** Lets go of the tab, so that the debugging banner goes away. */
  async detach(): Promise<void> {
    this.onDetached();
    void chrome.tabs.sendMessage(this.id, { name: "standDown", args: [] }).catch(ignore);
    await chrome.debugger.detach({ tabId: this.id }).catch(ignore);
  }
}
