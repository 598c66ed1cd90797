// One user name and password, on offer to one origin for the length of an op.
import type { Protocol } from "devtools-protocol";
import { Failure } from "../../shared/failure";
import { clip, quote } from "../../shared/text";
import { ignore } from "../time";
import type { Tab } from "./tab";

export const serverWords = (origin: string, realm: string): string =>
  quote(clip(origin, 200)) + (realm ? ` (realm ${quote(clip(realm, 200))})` : "");

export class Offer {
  refused = false;
  /** Set once the password has been given. */
  private realm: string | undefined;
  private status: number | undefined;
  private readonly networkIds = new Map<string, string | undefined>();
  private readonly given = new Map<string, string | undefined>();

  constructor(
    private readonly tab: Tab,
    readonly origin: string,
    private readonly credentials: string,
  ) {}

  async begin(): Promise<void> {
    const params = { handleAuthRequests: true, patterns: [{ urlPattern: `${this.origin}/*` }] };
    this.tab.broadcast("Fetch.enable", params);
    await this.tab.send("Fetch.enable", params);
  }

  end(): void {
    this.tab.broadcast("Fetch.disable", {});
  }

  /** What came of it, if the server asked. Throws if it said no. */
  outcome(): string | undefined {
    if (this.realm === undefined) return undefined;
    const server = serverWords(this.origin, this.realm);
    if (this.refused)
      throw new Failure("not_applied", `${server} refused that user name and password; check them, and try again`);
    if (this.status !== undefined && this.status < 400) return `signed in to ${server}`;
    return `gave the user name and password to ${server}, which ${this.status ? `answered HTTP ${this.status}` : "has not answered"}`;
  }

  onEvent(method: string, params: unknown, sessionId?: string): void {
    if (method === "Fetch.requestPaused") {
      const { requestId, networkId } = params as Protocol.Fetch.RequestPausedEvent;
      this.networkIds.set(requestId, networkId);
      this.tab.send("Fetch.continueRequest", { requestId }, sessionId).catch(ignore);
    } else if (method === "Fetch.authRequired") {
      const event = params as Protocol.Fetch.AuthRequiredEvent;
      const answer = { requestId: event.requestId, authChallengeResponse: this.responseTo(event) };
      this.tab.send("Fetch.continueWithAuth", answer, sessionId).catch(ignore);
    } else if (method === "Network.responseReceived") {
      const { requestId, response } = params as Protocol.Network.ResponseReceivedEvent;
      if ([...this.given.values()].includes(requestId)) this.status ??= response.status;
    }
  }

  private responseTo({
    requestId,
    frameId,
    resourceType,
    authChallenge: { source, origin, realm },
  }: Protocol.Fetch.AuthRequiredEvent): Protocol.Fetch.AuthChallengeResponse {
    if (source === "Proxy" || origin !== this.origin) return { response: "Default" };
    this.refused ||= this.given.has(requestId);
    // A wrong password is not tried again, which could lock the account. The page's own challenge is left standing.
    if (this.refused)
      return {
        response: resourceType === "Document" && frameId === this.tab.provenance.topFrame ? "Default" : "CancelAuth",
      };
    this.given.set(requestId, this.networkIds.get(requestId));
    this.realm = realm;
    const colon = this.credentials.indexOf(":");
    const [username, password] = [this.credentials.slice(0, colon), this.credentials.slice(colon + 1)];
    const encoded = btoa(String.fromCharCode(...new TextEncoder().encode(this.credentials.slice(0, 4000))));
    for (const secret of [password, encoded]) this.tab.logs.noteSecret(secret);
    // A script's prompt that follows must not get it as well.
    if (this.tab.dialogs.policy) this.tab.dialogs.policy.text = undefined;
    return { response: "ProvideCredentials", username, password };
  }
}
