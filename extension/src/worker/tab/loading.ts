// The navigations of a tab.
import { keepNewest } from "../../shared/bounded";
import type { HistoryEntry } from "../driver/driver";
import type { DriverEvent } from "../driver/events";
import type { LoadError, Move } from "../driver/moves";

/** The top frame's id. */
export const TOP = 0;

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
  failure: { url: string; error: LoadError } | undefined;
  /** Whether the top frame's latest navigation came to nothing. */
  aborted = false;
  /** The top document's HTTP status. */
  status = 0;
  /** The addresses that the tab has lately asked for, by which its downloads are known. */
  private readonly asked = new Set<string>();
  askedAt = 0;
  /** The latest answers for documents, by their loads. */
  private readonly answers = new Map<string, { url: string; status: number }>();
  /** For each address that a frame was seen to load, whether that was ever by POST. */
  private readonly posted = new Map<string, boolean>();

  onMove(move: Move): void {
    if (move.type === "failed") this.failed(move.frame, move.url, move.error);
    else this[move.type](move.frame, move.url);
  }

  started(frame: number, url: string): void {
    this.pending.set(frame, { url });
    this.starts++;
    if (frame === TOP) this.aborted = false;
    if (this.navigated.size < 8) this.navigated.add(frame);
    this.noteAsked(url);
  }

  private committed(frame: number): void {
    this.ended(frame);
    if (frame !== TOP) return;
    this.pending.clear();
    this.commits++;
    this.failure = undefined;
  }

  private failed(frame: number, url: string, error: LoadError): void {
    this.ended(frame);
    if (frame !== TOP) return;
    this.aborted = error.cause === "aborted";
    if (this.aborted) return;
    this.commits++;
    this.failure = { url, error };
  }

  /** A move within the document. The old page can make one while the next is still on its way. */
  private stayed(frame: number, url: string): void {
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

  /** Of a page that we did not see load, the history tells only whether a form may have led to it. */
  mayBePost(entry: Pick<HistoryEntry, "url" | "byForm"> | undefined): boolean {
    return !entry || (this.wasPosted(entry.url) ?? entry.byForm);
  }

  onEvent(event: DriverEvent): void {
    if (event.type === "download") this.noteAsked(event.url);
    else if (event.type === "request" && event.request.kind === "document") {
      const { url, method } = event.request;
      keepNewest(this.posted.set(documentKey(url), method === "POST" || this.wasPosted(url) === true), 100);
      if (method === "POST") this.posts++;
      this.noteAsked(url);
    } else if (event.type === "response" && event.request.kind === "document") {
      const { url, status } = event.response;
      keepNewest(this.answers.set(event.request.load, { url: documentKey(url), status }), 20);
    } else if (event.type === "committed" && event.top) this.status = this.answers.get(event.load)?.status ?? 0;
    else if (event.type === "pageLoaded") for (const frame of this.pending.keys()) if (frame !== TOP) this.ended(frame);
  }
}
