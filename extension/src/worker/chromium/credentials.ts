// One user name and password, on offer to one origin for the length of an op.
// Requests are intercepted only meanwhile, since that slows each of them.
import type { Protocol } from "devtools-protocol";
import type { Offer } from "../driver/driver";
import { ignore } from "../time";
import type { Debugger, DebuggerEvent } from "./debugger";
import type { Provenance } from "./provenance";

export class Credentials implements Offer {
  readonly begun: Promise<unknown>;
  refused = false;
  realm: string | undefined;
  status: number | undefined;
  private readonly networkIds = new Map<string, string | undefined>();
  private readonly given = new Map<string, string | undefined>();
  private readonly stopListening: () => void;

  constructor(
    private readonly cdp: Debugger,
    private readonly provenance: Provenance,
    readonly origin: string,
    private readonly credentials: string,
    private readonly onGiven: () => void,
  ) {
    this.stopListening = cdp.events.listen((event) => this.onEvent(event));
    const params = { handleAuthRequests: true, patterns: [{ urlPattern: `${origin}/*` }] };
    cdp.broadcast("Fetch.enable", params);
    this.begun = cdp.send("Fetch.enable", params);
  }

  end(): void {
    this.stopListening();
    this.cdp.broadcast("Fetch.disable");
  }

  private onEvent({ method, params, sessionId }: DebuggerEvent): void {
    if (method === "Fetch.requestPaused") {
      const { requestId, networkId } = params;
      this.networkIds.set(requestId, networkId);
      this.cdp.send("Fetch.continueRequest", { requestId }, sessionId).catch(ignore);
    } else if (method === "Fetch.authRequired") {
      const answer = { requestId: params.requestId, authChallengeResponse: this.responseTo(params) };
      this.cdp.send("Fetch.continueWithAuth", answer, sessionId).catch(ignore);
    } else if (method === "Network.responseReceived") {
      const { requestId, response } = params;
      if ([...this.given.values()].includes(requestId)) this.status ??= response.status;
    }
  }

  private responseTo(event: Protocol.Fetch.AuthRequiredEvent): Protocol.Fetch.AuthChallengeResponse {
    const { requestId, frameId, resourceType } = event;
    const { source, origin, realm } = event.authChallenge;
    if (source === "Proxy" || origin !== this.origin) return { response: "Default" };
    this.refused ||= this.given.has(requestId);
    // A wrong password is not tried again, which could lock the account. The page's own challenge is left standing.
    if (this.refused)
      return {
        response: resourceType === "Document" && frameId === this.provenance.topFrame ? "Default" : "CancelAuth",
      };
    this.given.set(requestId, this.networkIds.get(requestId));
    this.realm = realm;
    const colon = this.credentials.indexOf(":");
    const [username, password] = [this.credentials.slice(0, colon), this.credentials.slice(colon + 1)];
    this.onGiven();
    return { response: "ProvideCredentials", username, password };
  }
}
