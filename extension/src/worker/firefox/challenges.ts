// HTTP sign-in. Firefox's own prompt brings its tab to the front, so a challenge is held back until it is answered.
import type { DrivenTab, Offer } from "../driver/driver";
import type { Request } from "../driver/events";
import { ignore, sleep } from "../time";
import type { Moves } from "./moves";

const ANSWER_MS = 5000;

type Verdict = chrome.webRequest.BlockingResponse;

class Credentials implements Offer {
  begun: Promise<unknown> = Promise.resolve();
  refused = false;
  realm: string | undefined;
  status: number | undefined;
  readonly givenTo = new Set<Request>();

  constructor(
    readonly origin: string,
    private readonly credentials: string,
    private readonly onGiven: () => void,
    readonly end: () => void,
  ) {}

  async answered(): Promise<void> {
    for (const until = Date.now() + ANSWER_MS; !this.refused && !this.status && Date.now() < until; ) await sleep(5);
  }

  /** A wrong password is not tried again, which could lock the account. */
  verdictOn(request: Request, realm: string): Verdict | undefined {
    if (URL.parse(request.url)?.origin !== this.origin) return undefined;
    this.refused ||= this.givenTo.has(request);
    if (this.refused) return undefined;
    this.givenTo.add(request);
    this.realm = realm;
    this.onGiven();
    const colon = this.credentials.indexOf(":");
    return {
      authCredentials: { username: this.credentials.slice(0, colon), password: this.credentials.slice(colon + 1) },
    };
  }
}

export class Challenges {
  private offered: Credentials | undefined;
  private readonly held = new Map<Request, { realm: string; resolve(verdict: Verdict): void }>();

  constructor(
    private readonly tab: DrivenTab,
    private readonly moves: Moves,
  ) {}

  offer(origin: string, credentials: string, given: () => void): Offer {
    const offer = new Credentials(origin, credentials, given, () => {
      if (this.offered === offer) this.offered = undefined;
    });
    this.offered = offer;
    // Firefox keeps a second request for the same address waiting behind the first.
    this.answer(({ page }) => !page);
    if (offer.givenTo.size) offer.begun = offer.answered();
    return offer;
  }

  async onChallenge(request: Request, realm: string): Promise<Verdict> {
    const given = this.offered?.verdictOn(request, realm);
    if (given) return given;
    if (!this.tab.isActedOn && (await this.isInFront())) return {};
    const { promise, resolve } = Promise.withResolvers<Verdict>();
    this.held.set(request, { realm, resolve });
    const held = {
      answer: () => this.answer(() => true),
      cancel: () => this.end({ cancel: true }),
      show: () => this.end({}),
    };
    this.tab.onEvent({ type: "challenged", request, realm, held });
    if (request.page) this.moves.challenged(request.url);
    return promise;
  }

  private async isInFront(): Promise<boolean> {
    return (await chrome.tabs.get(this.tab.id).catch(ignore))?.active === true;
  }

  private answer(which: (request: Request) => boolean): void {
    for (const [request, { realm }] of this.held) {
      const verdict = which(request) && this.offered?.verdictOn(request, realm);
      if (verdict) this.release(request, verdict);
    }
  }

  private end(verdict: Verdict): void {
    for (const request of this.held.keys()) this.release(request, verdict);
  }

  private release(request: Request, verdict: Verdict): void {
    if (request.page && !verdict.cancel) this.moves.start(0, request.url);
    this.held.get(request)?.resolve(verdict);
    this.held.delete(request);
  }

  onAnswered(request: Request, status: number): void {
    if (status !== 401 && this.offered?.givenTo.has(request)) this.offered.status ??= status;
  }

  onEnded(request: Request): void {
    this.release(request, { cancel: true });
  }

  /** What is left standing goes to the user if they are looking. */
  async letGo(): Promise<void> {
    this.offered = undefined;
    if (this.held.size) this.end((await this.isInFront()) ? {} : { cancel: true });
  }
}
