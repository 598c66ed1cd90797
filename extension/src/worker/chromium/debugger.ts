// One tab's debugger: its commands, and its events as they come.
import { Failure } from "../../shared/failure";
import { type DrivenTab, LockedOut } from "../driver/driver";
import { pausedFailure, state } from "../state";
import { ignore } from "../time";

type Listener = (method: string, params: unknown, sessionId?: string) => unknown;

export class Debugger {
  attached = false;
  /** The sessions of frames in other processes. */
  readonly sessions = new Set<string>();
  private readonly listeners = new Set<Listener>();

  constructor(readonly tab: DrivenTab) {}

  async send<Result = unknown>(method: string, params: object = {}, sessionId?: string, ms?: number): Promise<Result> {
    if (state.settings.paused) throw pausedFailure();
    try {
      return (await this.tab.bounded(this.command(method, params, sessionId), ms)) as Result;
    } catch (error) {
      if (error instanceof Failure || !/not attached|Detached while|different extension/i.test(String(error)))
        throw error;
      await chrome.tabs.get(this.tab.id).catch(() => Promise.reject(this.tab.closedFailure()));
      throw new LockedOut();
    }
  }

  /** As `send`, with no deadline, and even while paused. */
  command(method: string, params: object = {}, sessionId?: string): Promise<unknown> {
    const target = { tabId: this.tab.id, ...(sessionId ? { sessionId } : {}) };
    return chrome.debugger.sendCommand(target, method, params as Record<string, unknown>);
  }

  /** Sends a command to the page and to each of its frames in other processes, and waits for none. */
  broadcast(method: string, params: object = {}): void {
    for (const sessionId of [undefined, ...this.sessions]) this.command(method, params, sessionId).catch(ignore);
  }

  /** Listens until the returned function is called. Those who began first hear first. */
  listen(listener: Listener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  onEvent(method: string, params: unknown, sessionId?: string): void {
    for (const listener of this.listeners) listener(method, params, sessionId);
  }
}
