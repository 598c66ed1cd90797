// HTTP sign-in: the challenges that stand, and the password that is on offer.
import { keepNewest } from "../../shared/bounded";
import { Failure } from "../../shared/failure";
import { headerOf, realmOf } from "../../shared/headers";
import { clip, quote } from "../../shared/text";
import type { Driver, Offer } from "../driver/driver";
import type { DriverEvent, HeldChallenge, Request, Response } from "../driver/events";
import { isSessionBrowser } from "../session";
import { refuseSite } from "../sites";
import type { TabCore } from "./core";
import type { Dialogs } from "./dialogs";
import { type Loading, TOP } from "./loading";
import type { Logs } from "./logs";

const MOST_UNANSWERED = 100;
const MOST_ASKED = 4;

export interface Challenge {
  url: string;
  realm: string;
  /** The request that waits for the answer, unless it is the page itself that was refused. */
  request?: Request;
  /** What came of the last password. */
  remark?: string | undefined;
  /** Set if the driver can answer the very request, which the browser then does not show to the user. */
  held?: HeldChallenge;
}

const originOf = (url: string): string => URL.parse(url)?.origin ?? "";

const serverWords = (origin: string, realm: string): string =>
  quote(clip(origin, 200)) + (realm ? ` (realm ${quote(clip(realm, 200))})` : "");

/** What came of an offer, if the server asked. Throws if it said no. */
export function outcomeOf({ origin, realm, refused, status }: Offer): string | undefined {
  if (realm === undefined) return undefined;
  const server = serverWords(origin, realm);
  if (refused)
    throw new Failure("not_applied", `${server} refused that user name and password; check them, and try again`);
  if (status !== undefined && status < 400) return `signed in to ${server}`;
  return `gave the user name and password to ${server}, which ${status ? `answered HTTP ${status}` : "has not answered"}`;
}

type Parts = TabCore & { driver: Driver; dialogs: Dialogs; loading: Loading; logs: Logs };

export class SignIn {
  private offer: Offer | undefined;
  private ofPage: Challenge | undefined;
  private ofPart: Challenge | undefined;
  private readonly unanswered = new Set<Request>();
  /** The realm of each address that `discover` asked about. */
  private realms: Map<string, string> | undefined;

  /** `losesInput` tests whether input is lost with no other prompt to account for it. */
  constructor(
    private readonly tab: Parts,
    private readonly losesInput: () => Promise<boolean>,
  ) {}

  get challenge(): Challenge | undefined {
    const { failure, pending } = this.tab.loading;
    if (failure?.error.cause === "signIn" && !pending.has(TOP)) return this.ofPage;
    return this.ofPart?.request && this.unanswered.has(this.ofPart.request) ? this.ofPart : undefined;
  }

  words(challenge = this.challenge): string | undefined {
    if (!challenge) return undefined;
    const cancel = 'dismiss it with the op {"op":"dialog","accept":false}';
    if (!this.tab.allows(challenge.url)) return `browser prompt: a denied site asks for HTTP sign-in; ${cancel}`;
    return (
      `browser prompt: ${serverWords(originOf(challenge.url), challenge.realm)} asks for HTTP sign-in (401)${challenge.remark ?? ""}` +
      `${challenge.request && !challenge.held ? "; the page gets no input while that stands" : ""}; ` +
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
    const words = error?.cause === "signIn" && this.ofPage && this.words(this.ofPage);
    return words ? new Failure("dialog_open", words) : undefined;
  }

  /** Answers the challenges of this address's origin, and of no other, until `withdraw`. */
  async offerTo(url: string, credentials: string): Promise<Offer> {
    this.withdraw();
    const offer = this.tab.driver.requests.offer(originOf(url), credentials, () => this.noteGiven(credentials));
    this.offer = offer;
    await offer.begun;
    return offer;
  }

  private noteGiven(credentials: string): void {
    const password = credentials.slice(credentials.indexOf(":") + 1);
    const encoded = btoa(String.fromCharCode(...new TextEncoder().encode(credentials.slice(0, 4000))));
    for (const secret of [password, encoded]) this.tab.logs.secrets.learn(secret);
    // A script's prompt that follows must not get it as well.
    if (this.tab.dialogs.policy) this.tab.dialogs.policy.text = undefined;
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
    if (challenge.held) {
      if (this.ofPart === challenge) this.ofPart = undefined;
      challenge.held.answer();
    } else if (!challenge.request) await tab.driver.navigation.reload();
    else {
      // A request that is already waiting cannot be answered. The browser keeps what another one is told.
      await this.tab.driver.requests.head(challenge.url, "include");
      if (!offer.refused) await this.dismiss(challenge);
    }
    return offer;
  }

  /** The prompt closes only with its request, or with the empty page that it stands on. */
  async dismiss({ request, held }: Challenge): Promise<void> {
    const { navigation } = this.tab.driver;
    held?.cancel();
    if (!request) await navigation.go("about:blank");
    else if (!held) await navigation.stop();
    this.ofPart = undefined;
  }

  /** From now on the challenge is the user's to answer. */
  handOver(): void {
    const held = this.challenge?.held;
    if (!held) return;
    this.ofPart = undefined;
    held.show();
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
      if (!(await this.losesInput())) return;
      const stalled = [...this.unanswered].filter(({ url }) => this.tab.allows(url)).slice(-MOST_ASKED);
      await Promise.all(
        stalled.map(async (request) => {
          const { url } = request;
          await this.tab.driver.requests.head(url, "omit");
          const realm = realms.get(url);
          if (realm !== undefined) this.ofPart = { url, realm, request };
        }),
      );
    } catch {
      // The page has gone or is held up, which its op finds out for itself.
    } finally {
      this.realms = undefined;
    }
  }

  onEvent(event: DriverEvent): void {
    const { unanswered } = this;
    if (event.type === "request") {
      if (event.redirect) unanswered.delete(event.redirect.from);
      if (event.request.load && event.request.url.startsWith("http"))
        keepNewest(unanswered.add(event.request), MOST_UNANSWERED);
    } else if (event.type === "response") this.answered(event.request, event.response);
    else if (event.type === "challenged") {
      const { request, realm, held } = event;
      const challenge = { url: request.url, realm, held, remark: this.remarkOn(originOf(request.url)) };
      if (request.page) this.ofPage = challenge;
      else this.ofPart = { ...challenge, request };
      unanswered.add(request);
    } else if (event.type === "requestEnded") unanswered.delete(event.request);
    else if ((event.type === "committed" && event.top) || event.type === "detached") unanswered.clear();
    if (event.type === "detached") this.withdraw();
  }

  private answered(request: Request, response: Response): void {
    this.unanswered.delete(request);
    if (response.status !== 401) return;
    const realm = realmOf(headerOf(response.headers, "www-authenticate"));
    if (realm === undefined) return;
    const { url } = response;
    this.realms?.set(url, realm);
    if (request.page) this.ofPage = { url, realm, remark: this.remarkOn(originOf(url)) };
  }

  private remarkOn(origin: string): string | undefined {
    if (!this.offer) return undefined;
    if (this.offer.origin === origin)
      return this.offer.refused ? ", and refused that user name and password" : undefined;
    return `, and was not given the password, which was for ${quote(clip(this.offer.origin, 200))}`;
  }
}
