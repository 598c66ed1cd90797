// The browser's "Open this app?". It outlives the page, and is known only by the input that it takes.
// A navigation to an application also ends the debugger's session, often before the address is told.
import type { Protocol } from "devtools-protocol";
import { keepNewest } from "../../shared/bounded";
import { headerOf } from "../../shared/headers";
import { BROWSERS_SCHEME } from "../../shared/hook-events";
import { ignore, sleep } from "../time";
import type { Named } from "./prompt-words";
import type { Tab } from "./tab";

/** The browser looks for the application before it asks, unless the user has told it not to ask. */
const DUE_MS = 3000;
const POLL_MS = 50;
const MOST_NAVIGATIONS = 50;

export class AppPrompt {
  private suspected: { scheme?: string | undefined; dueBy: number; seen?: boolean } | undefined;
  /** The frame of each navigation to the web that has no answer yet, by its request. */
  private readonly navigations = new Map<string, string>();

  constructor(private readonly tab: Tab) {}

  get isSuspected(): boolean {
    return this.suspected !== undefined;
  }

  get prompt(): Named | undefined {
    const { scheme, seen } = this.suspected ?? {};
    return scheme || seen ? { kind: "app", scheme } : undefined;
  }

  /** Finds out whether a suspected prompt has come up, or has gone again. */
  async recheck(): Promise<void> {
    const { tab } = this;
    for (let app = this.suspected; app; app = this.suspected) {
      await tab.attach().catch(ignore);
      const arrives = await tab.prompts.takesInput().catch(ignore);
      if (arrives === false) {
        Object.assign(app, { seen: true, dueBy: 0 });
        return;
      }
      if (!tab.attached && !app.scheme && !app.seen) break;
      if (arrives === undefined && Date.now() >= app.dueBy && this.prompt) return;
      if (Date.now() >= app.dueBy) break;
      await sleep(POLL_MS);
    }
    this.suspected = undefined;
  }

  onDetached(): void {
    if (this.navigations.size) this.suspected ??= { dueBy: Date.now() + DUE_MS };
    this.navigations.clear();
  }

  onEvent(method: string, params: unknown, sessionId?: string): void {
    if (method === "Page.frameStartedNavigating") {
      const { url, frameId, loaderId, navigationType } = params as Protocol.Page.FrameStartedNavigatingEvent;
      if (url.startsWith("http") && navigationType === "differentDocument")
        keepNewest(this.navigations.set(loaderId, frameId), MOST_NAVIGATIONS);
      this.leadsTo(url, frameId);
    } else if (method === "Network.responseReceivedExtraInfo") {
      const { requestId, statusCode, headers } = params as Protocol.Network.ResponseReceivedExtraInfoEvent;
      const frameId = this.navigations.get(requestId);
      if (frameId && statusCode >= 300 && statusCode < 400) this.leadsTo(headerOf(headers, "location"), frameId);
    } else if (method === "Network.responseReceived" || method === "Network.loadingFailed")
      this.navigations.delete((params as Protocol.Network.LoadingFailedEvent).requestId);
    else if (method === "Page.frameNavigated" && !sessionId) {
      const { frame } = params as Protocol.Page.FrameNavigatedEvent;
      if (frame.parentId) return;
      this.navigations.clear();
      if (frame.url === "about:blank") this.suspected = undefined;
    }
  }

  /** Call for each address that the tab or a frame sets out for. The scheme is told only if the frame is known. */
  leadsTo(url: string, frameId?: string): void {
    const scheme = URL.parse(url)?.protocol;
    if (!scheme || BROWSERS_SCHEME.test(scheme)) return;
    if (scheme === "mailto:") this.tab.dialogs.policy?.note("the page asks the user's mail program to write a message");
    else this.suspected = { scheme: frameId && this.tab.prompts.readable(scheme, frameId), dueBy: Date.now() + DUE_MS };
  }
}
