// A tab's requests, with the bodies that a trace needs.
import type { RecordedRequest } from "../../protocol.gen";
import {
  ASSETS,
  type DriverEvent,
  MAX_BODY,
  type Request,
  type RequestEnded,
  type RequestStarted,
  type Response,
} from "../driver/events";
import type { Tab } from "../tab/tab";

const MAX_OPEN = 1000;
/** Snapshots stand for documents, and the viewer runs no script. */
const WITH_BODY = new Set([...ASSETS, "xhr", "fetch"]);

interface Open {
  recorded: RecordedRequest;
  time: number;
  postData: Promise<string | undefined> | string | undefined;
}

export class Requests {
  private readonly open = new Map<Request, Open>();

  constructor(
    private readonly tab: Tab,
    private readonly allowed: (url: string) => boolean,
    /** Gets each request as it ends, while its bodies are still being fetched. */
    private readonly report: (request: Promise<RecordedRequest>, time: number) => void,
  ) {}

  onEvent(event: DriverEvent): void {
    if (event.type === "request") this.start(event);
    else if (event.type === "response") this.answer(event.request, event.response);
    else if (event.type === "requestEnded") this.end(event);
  }

  /** Reports the requests that have not ended, such as streams. */
  abandon(): void {
    for (const request of this.open.keys()) this.end({ request });
  }

  /** Reports the styles, images and fonts that were loaded before anyone listened. */
  async collectEarlier(newFrames: boolean): Promise<void> {
    const assets = await this.tab.driver.requests.loadedEarlier(this.allowed, newFrames);
    for (const asset of assets) this.report(asset, Date.now());
    // They must reach the service ahead of the snapshots that need them.
    await Promise.all(assets);
  }

  private start({ request, redirect, time, headers, postData, fullPostData }: RequestStarted): void {
    const { method, url, kind: type, documentUrl, source } = request;
    if (redirect) {
      // The headers of a redirect name where it leads.
      this.answer(redirect.from, this.allowed(url) ? redirect.response : { ...redirect.response, headers: {} });
      this.end({ request: redirect.from, ms: redirect.ms });
    }
    // A page's assets are part of the page, wherever they come from.
    const sites = [documentUrl, ...source.sites, ...(ASSETS.has(type) ? [] : [url])];
    if (url.startsWith("data:") || !sites.every(this.allowed)) return;
    const recorded = { method, url, type, headers, status: 0 };
    this.open.set(request, { recorded, time, postData: postData ?? fullPostData?.() });
    const [oldest] = this.open.keys();
    if (oldest && this.open.size > MAX_OPEN) this.end({ request: oldest });
  }

  private answer(request: Request, { status, statusText, headers, mimeType }: Response): void {
    const answered = { status, status_text: statusText, response_headers: headers, mime_type: mimeType };
    Object.assign(this.open.get(request)?.recorded ?? {}, answered satisfies Partial<RecordedRequest>);
  }

  private end({ request, ms, size, body }: Omit<RequestEnded, "type">): void {
    const open = this.open.get(request);
    if (!open) return;
    this.open.delete(request);
    const wanted = WITH_BODY.has(request.kind) && (size ?? 0) <= MAX_BODY;
    const complete = Promise.all([open.postData, wanted ? body?.() : undefined]).then(([postData, got]) => ({
      ...open.recorded,
      size,
      failure: request.outcome.failure,
      duration_ms: ms,
      post_data: bounded(postData),
      body: bounded(got?.body),
      body_is_base64: got?.base64Encoded,
    }));
    this.report(complete, open.time);
  }
}

const bounded = (body?: string) => (body && body.length <= (MAX_BODY * 4) / 3 ? body : undefined);
