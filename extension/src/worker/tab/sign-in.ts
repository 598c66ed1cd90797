// HTTP sign-in. Requests are intercepted only while a password is on offer, since that slows each of them.
import type { Protocol } from "devtools-protocol";
import { keepNewest } from "../../shared/bounded";
import { Failure } from "../../shared/failure";
import { headerOf, realmOf } from "../../shared/headers";
import { clip, quote } from "../../shared/text";
import { isSessionBrowser } from "../session";
import { refuseSite, siteAllowed } from "../sites";
import { ignore } from "../time";
import { TOP } from "./frames";
import { Offer, serverWords } from "./sign-in-offer";
import type { Tab } from "./tab";

const CHALLENGED = "net::ERR_INVALID_AUTH_CREDENTIALS";
const MOST_UNANSWERED = 100;
const MOST_ASKED = 4;
const HEAD_MS = 3000;

export interface Challenge {
  url: string;
  realm: string;
  /** The request that waits for the answer, unless it is the page itself that was refused. */
  requestId?: string;
  /** What came of the last password. */
  remark?: string | undefined;
}

const originOf = (url: string): string => URL.parse(url)?.origin ?? "";

export class SignIn {
  private offer: Offer | undefined;
  private ofPage: Challenge | undefined;
  private ofPart: Challenge | undefined;
  private readonly unanswered = new Map<string, string>();
  /** The realm of each address that `discover` asked about. */
  private realms: Map<string, string> | undefined;

  constructor(private readonly tab: Tab) {}

  get challenge(): Challenge | undefined {
    const { failure, pending } = this.tab.loading;
    if (failure?.error === CHALLENGED && !pending.has(TOP)) return this.ofPage;
    return this.unanswered.has(this.ofPart?.requestId ?? "") ? this.ofPart : undefined;
  }

  words(challenge = this.challenge): string | undefined {
    if (!challenge) return undefined;
    const { call } = this.tab;
    const cancel = 'dismiss it with the op {"op":"dialog","accept":false}';
    if (call && !siteAllowed(call, challenge.url))
      return `browser prompt: a denied site asks for HTTP sign-in; ${cancel}`;
    return (
      `browser prompt: ${serverWords(originOf(challenge.url), challenge.realm)} asks for HTTP sign-in (401)${challenge.remark ?? ""}` +
      `${challenge.requestId ? "; the page gets no input while that stands" : ""}; ` +
      `sign in with the op {"op":"dialog","accept":true,"text":"user:password"}${isSessionBrowser ? "" : " or by handoff"}, or ${cancel}`
    );
  }

  /** For input that was lost for no known reason. */
  suspicion(): string | undefined {
    if (!this.unanswered.size) return undefined;
    void this.discover();
    return "a request of the page is unanswered, so the browser may be asking for HTTP sign-in; look at the page again";
  }

  /** The failure to give when a challenge stands in the page's place. */
  failure(error = this.challenge && this.tab.loading.failure?.error): Failure | undefined {
    const words = error === CHALLENGED && this.ofPage && this.words(this.ofPage);
    return words ? new Failure("dialog_open", words) : undefined;
  }

  /** Answers the challenges of this address's origin, and of no other, until `withdraw`. */
  async offerTo(url: string, credentials: string): Promise<Offer> {
    this.withdraw();
    const offer = new Offer(this.tab, originOf(url), credentials);
    this.offer = offer;
    await offer.begin();
    return offer;
  }

  withdraw(): void {
    this.offer?.end();
    this.offer = undefined;
  }

  /** Has the server ask again, as the browser does, and gives it the password. Call `withdraw` afterwards. */
  async answer(challenge: Challenge, credentials: string): Promise<Offer> {
    const { tab } = this;
    if (tab.call) refuseSite(tab.call, challenge.url);
    const offer = await this.offerTo(challenge.url, credentials);
    if (!challenge.requestId) await tab.send("Page.reload");
    else {
      // A request that is already waiting cannot be answered. The browser keeps what another one is told.
      await this.head(challenge.url, "include");
      if (!offer.refused) await this.dismiss(challenge);
    }
    return offer;
  }

  /** The prompt closes only with its request, or with the empty page that it stands on. */
  async dismiss({ requestId }: Challenge): Promise<void> {
    await (requestId ? this.tab.send("Page.stopLoading") : this.tab.send("Page.navigate", { url: "about:blank" }));
    this.ofPart = undefined;
  }

  /**
   * A challenge to a frame or a script's request is announced by nothing: the request stalls, and input is lost.
   * Only when both are seen are the stalled addresses asked for their headers.
   */
  async discover(): Promise<void> {
    if (this.realms || this.challenge || !this.unanswered.size || this.tab.loading.pending.has(TOP)) return;
    const realms = new Map<string, string>();
    this.realms = realms;
    try {
      if (this.tab.prompts.modal || (await this.tab.prompts.takesInput()) !== false) return;
      const { call } = this.tab;
      const stalled = [...this.unanswered].filter(([, url]) => !call || siteAllowed(call, url)).slice(-MOST_ASKED);
      await Promise.all(
        stalled.map(async ([requestId, url]) => {
          await this.head(url, "omit");
          const realm = realms.get(url);
          if (realm !== undefined) this.ofPart = { url, realm, requestId };
        }),
      );
    } catch {
      // The page has gone or is held up, which its op finds out for itself.
    } finally {
      this.realms = undefined;
    }
  }

  /** From a world of its own, which the page's scripts and content policy have no say over. */
  private async head(url: string, credentials: RequestCredentials): Promise<void> {
    const { tab } = this;
    const { executionContextId: contextId } = await tab.send<Protocol.Page.CreateIsolatedWorldResponse>(
      "Page.createIsolatedWorld",
      { frameId: tab.provenance.topFrame, worldName: "sign-in" },
    );
    const init = JSON.stringify({ method: "HEAD", mode: "no-cors", cache: "no-store", credentials });
    const expression = `fetch(${JSON.stringify(url)}, { ...${init}, signal: AbortSignal.timeout(${HEAD_MS}) }).then(() => {}, () => {})`;
    await tab.send("Runtime.evaluate", { expression, contextId, awaitPromise: true }).catch(ignore);
  }

  clear(): void {
    this.unanswered.clear();
    this.offer = undefined;
  }

  onEvent(method: string, params: unknown, sessionId?: string): void {
    this.offer?.onEvent(method, params, sessionId);
    if (method === "Network.requestWillBeSent") {
      const { requestId, request, loaderId } = params as Protocol.Network.RequestWillBeSentEvent;
      if (loaderId && request.url.startsWith("http")) this.unanswered.set(requestId, request.url);
      keepNewest(this.unanswered, MOST_UNANSWERED);
    } else if (method === "Network.responseReceived") this.answered(params as Protocol.Network.ResponseReceivedEvent);
    else if (method === "Network.loadingFailed" || method === "Network.loadingFinished")
      this.unanswered.delete((params as Protocol.Network.LoadingFailedEvent).requestId);
    else if (method === "Runtime.executionContextsCleared" && !sessionId) this.unanswered.clear();
  }

  private answered({ requestId, response, type, frameId }: Protocol.Network.ResponseReceivedEvent): void {
    this.unanswered.delete(requestId);
    if (response.status !== 401) return;
    const realm = realmOf(headerOf(response.headers, "www-authenticate"));
    if (realm === undefined) return;
    const { url } = response;
    this.realms?.set(url, realm);
    if (type === "Document" && frameId === this.tab.provenance.topFrame)
      this.ofPage = { url, realm, remark: this.remarkOn(originOf(url)) };
  }

  private remarkOn(origin: string): string | undefined {
    if (!this.offer) return undefined;
    if (this.offer.origin === origin)
      return this.offer.refused ? ", and refused that user name and password" : undefined;
    return `, and was not given the password, which was for ${quote(clip(this.offer.origin, 200))}`;
  }
}
