// Paused requests. A tab has one set of patterns, which all who want requests share. Pausing slows each of them,
// so it lasts only while someone does.
import type { Protocol } from "devtools-protocol";
import { ignore } from "../time";
import type { Debugger, DebuggerEvent, Setting } from "./debugger";

export type Paused = Protocol.Fetch.RequestPausedEvent;

export interface Claim {
  pattern: Protocol.Fetch.RequestPattern;
  signIns?: boolean;
  /** What a service worker or the cache answers would pass unseen. */
  pastWorkers?: boolean;
  pastCache?: boolean;
  /** Hears every paused request that no later claim took, and returns whether it has answered. */
  takes(paused: Paused, sessionId: string | undefined): boolean;
}

export class Interception {
  /** The latest first. */
  private claims: Claim[] = [];

  constructor(private readonly cdp: Debugger) {}

  add(claim: Claim): Promise<unknown> {
    return this.cdp.tab.bounded(this.become([claim, ...this.claims]));
  }

  remove(claim: Claim): Promise<unknown> {
    return this.become(this.claims.filter((other) => other !== claim)).catch(ignore);
  }

  private become(claims: Claim[]): Promise<unknown> {
    const before = this.claims;
    this.claims = claims;
    // A page that has crashed or was discarded answers these only once it is loaded again.
    this.cdp.change(detoursFor(before), detoursFor(claims)).catch(ignore);
    return this.cdp.change(pausingFor(before), pausingFor(claims));
  }

  setUp(sessionId: string | undefined): Promise<unknown> {
    return this.cdp.change(stateFor([]), stateFor(this.claims), [sessionId]);
  }

  /** For an attachment whose claims an earlier worker made. */
  undoAll(): void {
    for (const [method, params] of stateFor([])) this.cdp.broadcast(method, params);
  }

  clear(): void {
    this.claims = [];
  }

  onEvent({ method, params, sessionId }: DebuggerEvent): void {
    if (method !== "Fetch.requestPaused" || this.claims.some((claim) => claim.takes(params, sessionId))) return;
    this.cdp.command("Fetch.continueRequest", { requestId: params.requestId }, sessionId).catch(ignore);
  }
}

function detoursFor(claims: Claim[]): Setting[] {
  return [
    ["Network.setBypassServiceWorker", { bypass: claims.some(({ pastWorkers }) => pastWorkers) }],
    ["Network.setCacheDisabled", { cacheDisabled: claims.some(({ pastCache }) => pastCache) }],
  ];
}

function pausingFor(claims: Claim[]): Setting[] {
  const patterns = claims.map(({ pattern }) => pattern);
  const handleAuthRequests = claims.some(({ signIns }) => signIns);
  return [claims.length ? ["Fetch.enable", { patterns, handleAuthRequests }] : ["Fetch.disable", {}]];
}

const stateFor = (claims: Claim[]): Setting[] => [...detoursFor(claims), ...pausingFor(claims)];
