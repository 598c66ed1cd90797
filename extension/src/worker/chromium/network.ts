// Decodes a tab's requests, and fetches what the browser has kept of them.
import type { Protocol } from "devtools-protocol";
import type { RecordedRequest } from "../../protocol.gen";
import { keepNewest } from "../../shared/bounded";
import type { Network, Offer } from "../driver/driver";
import { ASSETS, MAX_BODY, type Request, type RequestEnded } from "../driver/events";
import { ignore } from "../time";
import { Credentials } from "./credentials";
import type { Command, Debugger, DebuggerEvent, Result } from "./debugger";
import type { Interception } from "./interception";
import type { Provenance } from "./provenance";
import { responseOf, WireHeaders } from "./responses";

const MOST_OPEN = 1000;
const HEAD_MS = 3000;

interface Open {
  request: Request;
  sessionId: string | undefined;
  /** The start on the network's own clock, in seconds. */
  started: number | undefined;
}

const tookMs = ({ started }: Open, now: number | undefined) => now && started && (now - started) * 1000;

export class Requests implements Network {
  private readonly open = new Map<string, Open>();
  /** A frame in another process has begun to load before the debugger reaches it. */
  private readonly reachedLate = new Set<string>();
  private readonly wire = new WireHeaders();
  /** The addresses that `head` is asking for. */
  private readonly probed = new Set<string>();
  /** A mock may answer a request before its start is told. */
  private readonly mocked = new Map<string, string>();

  constructor(
    private readonly cdp: Debugger,
    private readonly provenance: Provenance,
    private readonly interception: Interception,
  ) {}

  clear(): void {
    this.open.clear();
    this.reachedLate.clear();
  }

  noteMocked(id: string, url: string): void {
    const request = this.open.get(id)?.request;
    if (request?.url === url) request.outcome.mocked = true;
    else keepNewest(this.mocked.set(id, url), MOST_OPEN);
  }

  onEvent(event: DebuggerEvent): void {
    const { method, params, sessionId } = event;
    this.wire.onEvent(event);
    if (method === "Network.requestWillBeSent") this.start(params, sessionId);
    else if (method === "Network.webSocketCreated") {
      const request = this.add(params.requestId, { url: params.url, type: "websocket" }, sessionId);
      this.cdp.tab.onEvent({ type: "request", request, time: Date.now() });
    } else if (method === "Network.responseReceived" || method === "Network.webSocketHandshakeResponseReceived")
      this.answer(params as Protocol.Network.ResponseReceivedEvent, sessionId);
    else if (method === "Network.loadingFinished") {
      const { requestId, timestamp, encodedDataLength: size } = params;
      const body = () => this.ask("Network.getResponseBody", { requestId }, sessionId);
      this.end(requestId, timestamp, { size, body });
    } else if (method === "Network.loadingFailed") {
      const { requestId, timestamp, errorText, canceled: cancelled } = params;
      const reason = params.corsErrorStatus ? `CORS: ${params.corsErrorStatus.corsError}` : params.blockedReason;
      const failure = errorText || (reason && "blocked");
      if (failure) Object.assign(this.open.get(requestId)?.request.outcome ?? {}, { failure, reason, cancelled });
      this.end(requestId, timestamp);
    } else if (method === "Network.webSocketClosed") this.end(params.requestId, params.timestamp);
    else if (method === "Target.attachedToTarget") this.reachedLate.add(params.sessionId);
    else if (method === "Target.detachedFromTarget") {
      const { sessionId: child } = params;
      this.reachedLate.delete(child);
      for (const [each, open] of this.open) if (open.sessionId === child) this.end(each, undefined, { lost: true });
    }
  }

  private add(
    id: string,
    facts: { url: string; method?: string; type?: string; loaderId?: string; documentURL?: string; frameId?: string },
    sessionId: string | undefined,
    started?: number,
  ): Request {
    const { url, method = "GET", type = "other", loaderId: load = "", documentURL: documentUrl = url, frameId } = facts;
    const kind = type.toLowerCase();
    const page = kind === "document" && frameId === this.provenance.topFrame;
    const ours = method === "HEAD" && this.probed.has(url);
    const source = this.provenance.of(frameId);
    const request = { method, url, kind, load, documentUrl, page, ours, source, outcome: {} };
    keepNewest(this.open.set(id, { request, sessionId, started }), MOST_OPEN);
    if (this.mocked.get(id) === url && this.mocked.delete(id)) this.noteMocked(id, url);
    return request;
  }

  private start(event: Protocol.Network.RequestWillBeSentEvent, sessionId?: string): void {
    const { requestId, redirectResponse: response, timestamp, initiator } = event;
    const { method, url, headers, postData, hasPostData } = event.request;
    const from = this.open.get(requestId);
    if (from && response) from.request.outcome.status = response.status;
    const fullPostData = () =>
      this.ask("Network.getRequestPostData", { requestId }, sessionId).then((got) =>
        got?.base64Encoded ? undefined : got?.postData,
      );
    this.cdp.tab.onEvent({
      type: "request",
      request: this.add(requestId, { ...event, method, url }, sessionId, timestamp),
      redirect: from && response && { from: from.request, response: responseOf(response), ms: tookMs(from, timestamp) },
      time: event.wallTime * 1000,
      headers,
      postData,
      fullPostData: hasPostData && postData === undefined ? fullPostData : undefined,
      caller: initiator.stack?.callFrames.map((frame) => `${frame.lineNumber}:${frame.columnNumber}`).join(),
      wire: this.wire.nextHop(requestId),
      body: () => this.ask("Network.getResponseBody", { requestId }, sessionId),
    });
  }

  private answer(event: Protocol.Network.ResponseReceivedEvent, sessionId?: string): void {
    const { requestId } = event;
    const response = responseOf(event.response);
    // A request may have begun before the debugger came.
    const request =
      this.open.get(requestId)?.request ?? this.add(requestId, { ...event, url: response.url ?? "" }, sessionId);
    request.outcome.status = response.status;
    this.cdp.tab.onEvent({ type: "response", request, response });
  }

  private end(id: string, now: number | undefined, more: Partial<RequestEnded> = {}): void {
    const open = this.open.get(id);
    this.open.delete(id);
    if (open) this.cdp.tab.onEvent({ type: "requestEnded", request: open.request, ms: tookMs(open, now), ...more });
  }

  /** The browser forgets bodies as it likes. */
  private ask<M extends Command>(method: M, params: object, sessionId?: string): Promise<Result<M> | undefined> {
    return this.cdp.send(method, params, sessionId).catch(ignore);
  }

  offer(origin: string, credentials: string, given: () => void): Offer {
    return new Credentials(this.cdp, this.interception, this.provenance, origin, credentials, given);
  }

  async head(url: string, credentials: RequestCredentials): Promise<void> {
    const world = { frameId: this.provenance.topFrame, worldName: "sign-in" };
    const { executionContextId: contextId } = await this.cdp.send("Page.createIsolatedWorld", world);
    const init = JSON.stringify({ method: "HEAD", mode: "no-cors", cache: "no-store", credentials });
    const expression = `fetch(${JSON.stringify(url)}, { ...${init}, signal: AbortSignal.timeout(${HEAD_MS}) }).then(() => {}, () => {})`;
    const address = url.replace(/#.*/s, "");
    this.probed.add(address);
    await this.ask("Runtime.evaluate", { expression, contextId, awaitPromise: true });
    this.probed.delete(address);
  }

  async loadedEarlier(allowed: (site: string) => boolean, newFrames: boolean): Promise<Promise<RecordedRequest>[]> {
    const sessions = newFrames ? [...this.reachedLate] : [undefined, ...this.cdp.sessions];
    this.reachedLate.clear();
    return (await Promise.all(sessions.map((session) => this.assetsIn(session, allowed)))).flat();
  }

  private async assetsIn(sessionId: string | undefined, allowed: (site: string) => boolean) {
    const tree = await this.ask("Page.getResourceTree", {}, sessionId);
    const frames = tree ? [tree.frameTree] : [];
    const assets: Promise<RecordedRequest>[] = [];
    for (const { frame, resources, childFrames = [] } of frames) {
      if (![frame.url, ...this.provenance.of(frame.id).sites].every(allowed)) continue;
      frames.push(...childFrames);
      for (const { url, type: kind, mimeType, contentSize = 0, failed } of resources) {
        const type = kind.toLowerCase();
        if (failed || !ASSETS.has(type) || !url.startsWith("http") || contentSize > MAX_BODY) continue;
        const request = { method: "GET", url, type, status: 200, mime_type: mimeType, earlier: true };
        const content = this.ask("Page.getResourceContent", { frameId: frame.id, url }, sessionId);
        assets.push(content.then((got) => ({ ...request, body: got?.content, body_is_base64: got?.base64Encoded })));
      }
    }
    return assets;
  }
}
