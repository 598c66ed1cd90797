// The navigations of a tab. webNavigation tells of them even while the debugger is locked out.
import type { Protocol } from "devtools-protocol";
import { keepNewest } from "../../shared/bounded";

/** A data: address can be megabytes long. */
const keyOf = (url: string): string => url.slice(0, 2000);
const documentKey = (url: string): string => keyOf(url).replace(/#.*/s, "");

export class Loading {
  /** The navigations that have begun and not yet ended, by frame. */
  readonly pending = new Map<number, { url: string }>();
  /** Frames that have navigated since the last op began. */
  readonly navigated = new Set<number>();
  /** How many documents the top frame has had. */
  commits = 0;
  /** How many navigations of any frame have begun, and how many have ended. */
  starts = 0;
  ends = 0;
  /** How many moves within a document there have been. */
  stays = 0;
  /** How many documents have been asked for by POST. */
  posts = 0;
  /** Why the top frame shows the browser's error page. */
  failure: { url: string; error: string } | undefined;
  /** Whether the top frame's latest navigation came to nothing. */
  aborted = false;
  /** The top document's HTTP status. */
  status = 0;
  /** The addresses that the tab has lately asked for, by which its downloads are known. */
  private readonly asked = new Set<string>();
  askedAt = 0;
  private mainFrame: string | undefined;
  /** The latest answers for documents, by their loaders. */
  private readonly answers = new Map<string, { url: string; status: number }>();
  /** For each address that a frame was seen to load, whether that was ever by POST. */
  private readonly posted = new Map<string, boolean>();

  started(frame: number, url: string): void {
    this.pending.set(frame, { url });
    this.starts++;
    if (frame === 0) this.aborted = false;
    if (this.navigated.size < 8) this.navigated.add(frame);
    this.noteAsked(url);
  }

  committed(frame: number): void {
    this.ended(frame);
    if (frame !== 0) return;
    this.pending.clear();
    this.commits++;
    this.failure = undefined;
  }

  failed(frame: number, url: string, error: string): void {
    this.ended(frame);
    if (frame !== 0) return;
    this.aborted = error === "net::ERR_ABORTED";
    // An aborted navigation leaves the old page in place: a download, an empty answer, a refusal to leave.
    if (this.aborted) return;
    this.commits++;
    this.failure = { url, error };
  }

  /** A move within the document. The old page can make one while the next is still on its way. */
  stayed(frame: number, url: string): void {
    if (this.pending.get(frame)?.url === url) this.pending.delete(frame);
    this.stays++;
    this.ends++;
  }

  ended(frame: number): void {
    this.pending.delete(frame);
    this.ends++;
  }

  noteAsked(url: string): void {
    this.asked.add(keyOf(url));
    this.askedAt = Date.now();
    keepNewest(this.asked, 50);
  }

  hasAsked(url: string): boolean {
    return this.asked.has(keyOf(url));
  }

  wasPosted(url: string): boolean | undefined {
    return this.posted.get(documentKey(url));
  }

  /** The HTTP status that an address last gave as a document. */
  statusOf(url: string): number | undefined {
    return [...this.answers.values()].findLast((answer) => answer.url === documentKey(url))?.status;
  }

  onEvent(method: string, params: unknown, sessionId?: string): void {
    if (method === "Page.downloadWillBegin") this.noteAsked((params as Protocol.Page.DownloadWillBeginEvent).url);
    if (sessionId) return;
    if (method === "Network.requestWillBeSent") {
      const { type, request } = params as Protocol.Network.RequestWillBeSentEvent;
      if (type !== "Document") return;
      this.posted.set(documentKey(request.url), request.method === "POST" || this.wasPosted(request.url) === true);
      keepNewest(this.posted, 100);
      if (request.method === "POST") this.posts++;
    } else if (method === "Network.responseReceived") {
      const { type, loaderId, response } = params as Protocol.Network.ResponseReceivedEvent;
      if (type !== "Document") return;
      this.answers.set(loaderId, { url: documentKey(response.url), status: response.status });
      keepNewest(this.answers, 20);
    } else if (method === "Page.frameNavigated") {
      const { frame } = params as Protocol.Page.FrameNavigatedEvent;
      if (frame.parentId) return;
      this.mainFrame = frame.id;
      this.status = this.answers.get(frame.loaderId)?.status ?? 0;
    } else if (
      method === "Page.frameStoppedLoading" &&
      (params as Protocol.Page.FrameStoppedLoadingEvent).frameId === this.mainFrame
    ) {
      for (const frame of this.pending.keys()) if (frame !== 0) this.ended(frame);
    }
  }
}
