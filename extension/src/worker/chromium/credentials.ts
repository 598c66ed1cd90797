// One user name and password, on offer to one origin for the length of an op.
import type { Protocol } from "devtools-protocol";
import type { Offer } from "../driver/driver";
import { ignore } from "../time";
import type { Debugger, DebuggerEvent } from "./debugger";
import type { Claim, Interception } from "./interception";
import type { Provenance } from "./provenance";

export class Credentials implements Offer {
  readonly begun: Promise<unknown>;
  refused = false;
  realm: string | undefined;
  status: number | undefined;
  private readonly networkIds = new Map<string, string | undefined>();
  private readonly given = new Map<string, string | undefined>();
  private readonly stopListening: () => void;
  private readonly claim: Claim;

  constructor(
    private readonly cdp: Debugger,
    private readonly interception: Interception,
    private readonly provenance: Provenance,
    readonly origin: string,
    private readonly credentials: string,
    private readonly onGiven: () => void,
  ) {
    this.stopListening = cdp.events.listen((event) => this.onEvent(event));
    const takes: Claim["takes"] = ({ requestId, networkId }) => {
      this.networkIds.set(requestId, networkId);
      return false;
    };
    this.claim = { pattern: { urlPattern: `${origin}/*` }, signIns: true, takes };
    this.begun = interception.add(this.claim);
  }

  end(): void {
    this.stopListening();
    void this.interception.remove(this.claim);
  }

  private onEvent({ method, params, sessionId }: DebuggerEvent): void {
    if (method === "Fetch.authRequired") {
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
