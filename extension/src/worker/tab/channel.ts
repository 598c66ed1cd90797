// A port to one frame's content script. A message costs more than most calls do, so the calls of one task share one.

import type { Asked, PageRequest, PageResponse, Pushed, Told } from "../../shared/page-message";
import { closingErrorOf } from "../driver/ports";

/** `unheard` means that no content script was there, so the call may safely be made again. */
type Delivery = PageResponse | "unheard" | "lost";

export class Channel {
  private readonly port: chrome.runtime.Port;
  private readonly waiting = new Map<number, (delivery: Delivery) => void>();
  private unsent: Asked[] = [];
  private nextId = 0;

  constructor(
    tabId: number,
    frameId: number,
    onPushed: (pushed: Pushed) => void,
    private readonly onClosed: () => void,
  ) {
    this.port = chrome.tabs.connect(tabId, { frameId });
    this.port.onMessage.addListener((message: Told[] | Pushed) => {
      if (!Array.isArray(message)) return onPushed(message);
      for (const { id, response } of message) {
        this.waiting.get(id)?.(response);
        this.waiting.delete(id);
      }
    });
    this.port.onDisconnect.addListener(() => {
      const unheard = /Receiving end does not exist/.test(closingErrorOf(this.port) ?? "");
      this.end(unheard ? "unheard" : "lost");
    });
  }

  hangUp(): void {
    this.port.disconnect();
    this.end("lost");
  }

  private end(delivery: Delivery): void {
    this.onClosed();
    this.unsent = [];
    for (const resolve of this.waiting.values()) resolve(delivery);
  }

  ask(request: PageRequest): Promise<Delivery> {
    return new Promise((resolve) => {
      const id = this.nextId++;
      this.waiting.set(id, resolve);
      if (this.unsent.push({ id, request }) === 1) void scheduler.postTask(() => this.send());
    });
  }

  private send(): void {
    if (this.unsent.length) this.port.postMessage(this.unsent.splice(0));
  }
}
