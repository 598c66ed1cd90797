// The liaison's port to the worker, which is open for as long as the document is driven.
import { HOOK_EVENT, type HookMessage } from "../shared/hook-events";
import { type Answers, type FromLiaison, LIAISON_PORT, type ToLiaison } from "../shared/liaison";
import { Clock } from "./clock";

declare function cloneInto<T>(value: T, scope: Window): T;

/** Of a flood within one task, the newest are told. */
const MOST_REPORTS = 1000;

const tellHook = (message: HookMessage) =>
  window.dispatchEvent(new CustomEvent(HOOK_EVENT, { detail: cloneInto(message, window) }));

export class Line {
  readonly clock = new Clock((tickIn) => this.post({ tickIn }));
  answers: Answers | undefined;
  objectsToLeaving: ((heading: string) => boolean) | undefined;
  private port: chrome.runtime.Port | undefined;
  private touched = false;
  private unsent: string[] = [];

  constructor(private readonly onClosed: () => void) {}

  get isOpen(): boolean {
    return this.port !== undefined;
  }

  /** Replaces any port, which the worker may have given up. */
  open(): void {
    this.port?.disconnect();
    const port = chrome.runtime.connect({ name: LIAISON_PORT });
    this.port = port;
    port.onMessage.addListener((message: ToLiaison) => this.obey(message));
    port.onDisconnect.addListener(() => this.port === port && this.close());
    this.post({ sites: [location.href, self.origin] });
    if (this.touched) this.post("touched");
    this.clock.tick();
  }

  touch(): void {
    if (!this.touched) this.post("touched");
    this.touched = true;
  }

  close(): void {
    const { port } = this;
    this.flush();
    this.port = undefined;
    this.answers = undefined;
    port?.disconnect();
    tellHook("remove");
    this.onClosed();
  }

  post(message: FromLiaison): void {
    this.port?.postMessage(message);
  }

  report(json: string): void {
    const count = this.unsent.push(json);
    if (count === 1) void Promise.resolve().then(() => this.flush());
    else if (count > 2 * MOST_REPORTS) this.unsent.splice(0, MOST_REPORTS);
  }

  flush(): void {
    if (this.unsent.length) this.post({ reports: this.unsent.splice(0) });
  }

  private obey(message: ToLiaison): void {
    if (message === "tick") this.clock.tick();
    else if ("id" in message) {
      const { id, hook, heading } = message;
      if (hook !== undefined) tellHook(hook);
      const stays = heading && this.objectsToLeaving?.(JSON.stringify(heading)) === true;
      this.flush();
      this.post({ done: id, stays });
    } else this.answers = message.answers;
  }
}
