// Which of a tab's requests an op set off, as against its polling and its streams.
import type { DriverEvent, Request, RequestStarted } from "../driver/events";

const AWAITED_TYPES = new Set(["xhr", "fetch", "script", "stylesheet"]);
/** An answer that has been arriving for this long is a stream. */
const STREAM_MS = 1000;
const MOST_KEYS = 300;
/** Requests that differ by a number may be steps of one job, or a poll that counts its turns. */
const MOST_IN_SERIES = 20;

interface Watched {
  key: string;
  /** The request with its numbers left out, which is the same for each turn of a poll. */
  shape: string;
  answeredAt?: number;
  awaited: boolean;
}

function count(counts: Map<string, number>, key: string): void {
  if (counts.size > MOST_KEYS) counts.clear();
  counts.set(key, (counts.get(key) ?? 0) + 1);
}

export class Requests {
  private readonly open = new Map<Request, Watched>();
  private readonly unprompted = new Map<string, number>();
  private readonly finished = new Map<string, number>();
  private heldOpen = new Set<string>();
  private watching = false;
  /** How many requests have been awaited. */
  awaitedCount = 0;

  /** From now on, new requests are the op's. */
  begin(): void {
    this.watching = true;
    this.finished.clear();
    this.heldOpen = new Set(
      [...this.open.values()].filter((request) => !request.awaited).map((request) => request.shape),
    );
    for (const request of this.open.values()) request.awaited = false;
  }

  end(): void {
    this.watching = false;
  }

  get pending(): boolean {
    const now = Date.now();
    return [...this.open.values()].some((request) => request.awaited && now - (request.answeredAt ?? now) < STREAM_MS);
  }

  onEvent(event: DriverEvent): void {
    const watched = "request" in event ? this.open.get(event.request) : undefined;
    if (event.type === "request") this.started(event);
    else if (event.type === "response" && watched) {
      watched.answeredAt = Date.now();
      if (/event-stream|mixed-replace/.test(event.response.mimeType)) watched.awaited = false;
    } else if (event.type === "requestEnded" && watched) {
      for (const name of new Set(event.lost ? [] : [watched.key, watched.shape])) count(this.finished, name);
      this.open.delete(event.request);
    } else if (event.type === "committed" && event.top) {
      // The old document's requests end with no event.
      for (const request of this.open.keys()) if (request.load !== event.load) this.open.delete(request);
      this.unprompted.clear();
      this.heldOpen.clear();
      this.finished.clear();
    } else if (event.type === "detached") this.open.clear();
  }

  private started({ request, redirect, postData, caller }: RequestStarted): void {
    const earlier = redirect && this.open.get(redirect.from);
    if (earlier) this.open.set(request, earlier).delete(redirect.from);
    // The end of a worker's script is told only to the worker.
    if (redirect || !request.load || !AWAITED_TYPES.has(request.kind) || !request.url.startsWith("http")) return;
    const asked = `${request.method} ${request.url.slice(0, 500)} ${postData?.slice(0, 300) ?? ""}`;
    // An op may ask for what a poll also does, but it comes there by another way through the code.
    const key = `${asked.replace(/[\d.]{8,}/g, "#")} ${caller}`;
    const shape = `${asked.replace(/[\d.]*\d/g, "#")} ${caller}`;
    const polls =
      (this.unprompted.get(key) ?? 0) >= 2 ||
      (this.finished.get(key) ?? 0) >= 3 ||
      (this.finished.get(shape) ?? 0) >= MOST_IN_SERIES ||
      (this.heldOpen.has(shape) && this.finished.has(shape));
    const awaited = this.watching && !polls;
    if (!this.watching) count(this.unprompted, key);
    if (awaited) this.awaitedCount++;
    if (this.open.size < 1000) this.open.set(request, { key, shape, awaited });
  }
}
