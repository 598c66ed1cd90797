// One tab's debugger: its commands, and its events as they come.

import type { ProtocolMapping } from "devtools-protocol/types/protocol-mapping";
import { Failure } from "../../shared/failure";
import { type DrivenTab, LockedOut } from "../driver/driver";
import { Emitter } from "../emitter";
import { isPaused, pausedFailure } from "../state";
import { ignore, within } from "../time";

type Events = ProtocolMapping.Events;
export type Command = keyof ProtocolMapping.Commands;
export type Result<Method extends Command> = ProtocolMapping.Commands[Method]["returnType"];
export type DebuggerEvent = {
  [M in keyof Events]: { method: M; params: Events[M][0]; sessionId?: string };
}[keyof Events];

/** A command that sets something until it is sent again. */
export type Setting = [Command, object];

/** Sent to a crashed page, these are never answered. */
const NEEDS_RENDERER = /^(Runtime|Input|DOM|DOMDebugger|CSS|Performance)\./;

const FRAME_MS = 2000;

export class Debugger {
  attached = false;
  /** The sessions of frames in other processes. */
  readonly sessions = new Set<string>();
  readonly events = new Emitter<[DebuggerEvent]>();

  constructor(readonly tab: DrivenTab) {}

  async send<M extends Command>(method: M, params: object = {}, sessionId?: string, ms?: number): Promise<Result<M>> {
    if (isPaused()) throw pausedFailure();
    if (this.tab.crashed && NEEDS_RENDERER.test(method)) throw this.tab.crashFailure();
    try {
      return await this.tab.bounded(this.command(method, params, sessionId), ms);
    } catch (error) {
      if (error instanceof Failure || !/not attached|Detached while|different extension/i.test(String(error)))
        throw error;
      await chrome.tabs.get(this.tab.id).catch(() => Promise.reject(this.tab.closedFailure()));
      throw new LockedOut();
    }
  }

  /** As `send`, with no deadline, and even while paused. */
  command<M extends Command>(method: M, params: object = {}, sessionId?: string): Promise<Result<M>> {
    const target = { tabId: this.tab.id, ...(sessionId ? { sessionId } : {}) };
    return chrome.debugger.sendCommand(target, method, params as Record<string, unknown>) as Promise<Result<M>>;
  }

  /**
   * Sends those of the commands in `after` that `before` lacks, even while paused.
   * Only the page's own failure counts, since a frame may go at any time.
   */
  change(before: Setting[], after: Setting[], sessions = [undefined, ...this.sessions]): Promise<unknown> {
    const had = new Set(before.map((setting) => JSON.stringify(setting)));
    const changed = after.filter((setting) => !had.has(JSON.stringify(setting)));
    const sent = sessions.map((sessionId) => {
      const answered = Promise.all(changed.map(([method, params]) => this.command(method, params, sessionId)));
      // A hung frame must not hold up the page.
      return sessionId ? within(FRAME_MS, answered.catch(ignore), ignore) : answered;
    });
    return Promise.all(sent);
  }

  /** Sends a command to the page and to each of its frames in other processes, and waits for none. */
  broadcast(method: Command, params: object): void {
    for (const sessionId of [undefined, ...this.sessions]) this.command(method, params, sessionId).catch(ignore);
  }
}
