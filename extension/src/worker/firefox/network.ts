// A driven tab's requests. Each listener is for that tab alone, so no other is slowed.
import type { RecordedRequest } from "../../protocol.gen";
import { keepNewest } from "../../shared/bounded";
import { headerOf } from "../../shared/headers";
import type { DrivenTab, Network, Offer } from "../driver/driver";
import { ASSETS, type Request, type RequestStarted, type Response } from "../driver/events";
import { byName, textOf } from "../driver/web-request";
import { assetBody, earlierAssets } from "./assets";
import { Bodies, bodyOf, type Copy, isPdf } from "./bodies";
import { Challenges } from "./challenges";
import { endLinkLoad, restartIfForeign } from "./link-loads";
import type { Moves } from "./moves";
import type { Provenance } from "./provenance";
import { type Details, isAttachment, isOurs, lacksCors, leadsOn, requestOf, responseOf } from "./request-details";

const MOST_OPEN = 1000;
const SHORT_BODY = 65_536;
const DOCUMENTS = ["main_frame", "sub_frame", "object"];
/** These wait until we have heard of them. Firefox tells of the rest only when it has nothing else to do. */
const AWAITED = [...DOCUMENTS, "xmlhttprequest"];
/** What Firefox would show in its JSON viewer, which is closed to extensions. */
const VIEWED_JSON = /^application\/(json|manifest\+json|vnd\.api\+json)$/;
const CANCELLED = /^NS_(BINDING_(ABORTED|CANCELLED_OLD_LOAD)|ERROR_ABORT)$/;

type Verdict = chrome.webRequest.BlockingResponse | undefined;
type Listener = (details: Details) => unknown;
interface RequestEvent {
  addListener(listener: Listener, filter: object, ...extra: string[][]): void;
  removeListener(listener: Listener): void;
}

interface Hop {
  request: Request;
  time: number;
  sent: Record<string, string>;
  response?: Response;
  copy?: Copy | undefined;
  redirected?: RequestStarted["redirect"];
}

export class Requests implements Network {
  readonly challenges: Challenges;
  private readonly open = new Map<string, Hop>();
  private readonly bodies = new Bodies();
  private readonly pdfs = new Map<string, Copy>();
  private stops: (() => void)[] = [];

  constructor(
    private readonly tab: DrivenTab,
    private readonly provenance: Provenance,
    private readonly moves: Moves,
  ) {
    this.challenges = new Challenges(tab, moves);
  }

  listen(): void {
    const on = (name: string, listener: Listener, extra?: string[], types?: string[]) => {
      const event = (chrome.webRequest as unknown as Record<string, RequestEvent>)[name] as RequestEvent;
      event.addListener(listener, { urls: ["<all_urls>"], tabId: this.tab.id, types }, ...(extra ? [extra] : []));
      this.stops.push(() => event.removeListener(listener));
    };
    on(
      "onBeforeRequest",
      (details) => this.divert(details) ?? this.start(details),
      ["blocking", "requestBody"],
      AWAITED,
    );
    on("onBeforeRequest", (details) => void (AWAITED.includes(details.type) || this.start(details)), ["requestBody"]);
    on("onSendHeaders", (details) => this.sent(details), ["requestHeaders"]);
    on("onHeadersReceived", (details) => this.headed(details), ["blocking", "responseHeaders"], AWAITED);
    on("onAuthRequired", (details) => this.challenged(details), ["blocking"]);
    on("onBeforeRedirect", (details) => this.redirected(details), ["responseHeaders"]);
    on("onResponseStarted", (details) => this.answered(details), ["responseHeaders"]);
    on("onCompleted", (details) => this.end(details));
    on("onErrorOccurred", (details) => this.end(details));
  }

  async stop(): Promise<void> {
    const stops = this.stops.splice(0);
    endLinkLoad(this.tab.id);
    for (const known of [this.open, this.bodies, this.pdfs]) known.clear();
    await this.challenges.letGo();
    for (const stop of stops) stop();
  }

  hasPdfAt(url: string): boolean {
    return this.pdfs.has(url.replace(/#.*/s, ""));
  }

  /** The PDF that was last loaded from an address, if it is still kept. */
  async pdfAt(url: string): Promise<Blob | undefined> {
    return this.pdfs.get(url.replace(/#.*/s, ""))?.whole();
  }

  private divert({ type, url, requestId }: Details): Promise<Verdict> | undefined {
    const restart = type === "main_frame" ? restartIfForeign(this.tab.id, url) : undefined;
    if (!restart) return undefined;
    const { redirected } = this.open.get(requestId) ?? {};
    this.open.delete(requestId);
    if (redirected) {
      this.tab.onEvent({ type: "response", request: redirected.from, response: redirected.response });
      this.tab.onEvent({ type: "requestEnded", request: redirected.from, ms: redirected.ms });
    }
    return restart.then(() => ({ cancel: true }));
  }

  private start(details: Details): void {
    if (!/^(http|ws)/.test(details.url) || isOurs(details)) return;
    const { requestId, timeStamp: time, frameId } = details;
    const earlier = this.open.get(requestId);
    // Firefox starts a request anew for reasons of its own, as to give a password.
    if (earlier && !earlier.redirected) return;
    const request = requestOf(details, this.provenance, earlier?.request);
    const hop: Hop = { request, time, sent: {} };
    keepNewest(this.open.set(requestId, hop), MOST_OPEN);
    if (request.kind === "document") this.moves.requested(frameId, request);
    this.tab.onEvent({
      type: "request",
      request,
      redirect: earlier?.redirected,
      time,
      headers: hop.sent,
      ...this.postDataOf(details),
      body: async () => (this.open.get(requestId) === hop ? undefined : bodyOf(hop.copy)),
    });
  }

  private postDataOf({ requestBody }: Details): Pick<RequestStarted, "postData" | "fullPostData"> {
    if (requestBody?.raw?.some(({ file }) => file !== undefined)) return { fullPostData: async () => undefined };
    const text = textOf(requestBody);
    return text && text.length > SHORT_BODY ? { fullPostData: this.bodies.keepText(text) } : { postData: text };
  }

  private sent({ requestId, requestHeaders }: Details): void {
    const hop = this.open.get(requestId);
    if (!hop) return;
    Object.assign(hop.sent, byName(requestHeaders));
    if (headerOf(hop.sent, "access-control-request-method")) hop.request.kind = "preflight";
  }

  /** The last moment to ask for a copy. A document's commit, too, comes before Firefox would tell of it unasked. */
  private headed(details: Details): Verdict {
    const hop = this.open.get(details.requestId);
    const response = responseOf(details);
    if (!hop || leadsOn(response)) return undefined;
    const { request } = hop;
    const isDocument = request.kind === "document";
    if (isDocument) this.answer(hop, response, details);
    if (isDocument && isAttachment(response)) return undefined;
    hop.copy ??= this.bodies.copyOf(details.requestId, request, response);
    if (isDocument && hop.copy && isPdf(request, response)) keepNewest(this.pdfs.set(request.url, hop.copy), 20);
    if (!isDocument || !VIEWED_JSON.test(response.mimeType)) return undefined;
    const others = details.responseHeaders?.filter(({ name }) => name.toLowerCase() !== "content-type") ?? [];
    return { responseHeaders: [...others, { name: "Content-Type", value: "text/plain; charset=utf-8" }] };
  }

  private answered(details: Details): void {
    const hop = this.open.get(details.requestId);
    if (hop && hop.response?.status !== details.statusCode) this.answer(hop, responseOf(details), details);
  }

  private answer(hop: Hop, response: Response, { frameId }: Details): void {
    const { request } = hop;
    hop.response = response;
    request.outcome.status = response.status;
    if (lacksCors(request, hop.sent, response)) Object.assign(request.outcome, { failure: "blocked", reason: "CORS" });
    this.challenges.onAnswered(request, response.status);
    if (request.page) endLinkLoad(this.tab.id);
    if (request.kind === "document") this.moves.answered(frameId, request, response);
    this.tab.onEvent({ type: "response", request, response });
  }

  private challenged({ requestId, realm = "", isProxy }: Details): Promise<Verdict> | undefined {
    const request = this.open.get(requestId)?.request;
    return request && !isProxy ? this.challenges.onChallenge(request, realm) : undefined;
  }

  private redirected(details: Details): void {
    const { requestId, redirectUrl = "", timeStamp, frameId } = details;
    const hop = this.open.get(requestId);
    const response = responseOf(details);
    const isOwnDoing = redirectUrl === details.url && (response.status < 300 || response.status >= 400);
    if (!hop || isOwnDoing) return;
    const { request: from } = hop;
    if (response.status) from.outcome.status = response.status;
    this.challenges.onAnswered(from, response.status);
    hop.redirected = { from, response, ms: timeStamp - hop.time };
    if (from.kind === "document")
      this.tab.onEvent({ type: "headingFor", url: redirectUrl, source: this.provenance.of(frameId) });
    // No request follows for an address that is not on the web.
    if (!/^(http|ws)/.test(redirectUrl)) this.end(details);
  }

  private end({ requestId, error, timeStamp, frameId, responseSize: size }: Details): void {
    const hop = this.open.get(requestId);
    if (!hop) return;
    this.open.delete(requestId);
    const { request } = hop;
    this.challenges.onEnded(request);
    if (request.page) endLinkLoad(this.tab.id);
    if (error) {
      const cancelled = CANCELLED.test(error);
      const reason = error === "NS_ERROR_DOM_BAD_URI" ? "CORS" : undefined;
      Object.assign(request.outcome, { failure: error, reason, cancelled });
      hop.copy?.drop();
      if (cancelled && request.kind === "document") this.moves.cancelled(frameId, request);
    }
    const ms = timeStamp - hop.time;
    const body = () =>
      ASSETS.has(request.kind) && !error ? assetBody(this.tab, frameId, request.url) : bodyOf(hop.copy);
    this.tab.onEvent({ type: "requestEnded", request, ms, size, body });
  }

  offer(origin: string, credentials: string, given: () => void): Offer {
    return this.challenges.offer(origin, credentials, given);
  }

  /** Every challenge is told as it comes, so there is none to look for. */
  async head(): Promise<void> {}

  /** Each frame's requests are heard from its start, so no new one has any. */
  async loadedEarlier(allowed: (site: string) => boolean, newFrames: boolean): Promise<Promise<RecordedRequest>[]> {
    return newFrames ? [] : earlierAssets(this.tab, allowed);
  }
}
