// What the browser tells of a request beyond its outcome: its timing, and its headers on the wire.
import type { Protocol } from "devtools-protocol";
import { keepNewest } from "../../shared/bounded";
import { cached } from "../../shared/cached";
import type { RequestStarted, Response } from "../driver/events";
import type { DebuggerEvent } from "./debugger";

const MOST_REQUESTS = 300;

function phasesOf(timing: Protocol.Network.ResourceTiming): Record<string, number> {
  const span = (start: number, end: number) => (start < 0 ? 0 : end - start);
  const dns = span(timing.dnsStart, timing.dnsEnd);
  const connect = span(timing.connectStart, timing.connectEnd);
  const waiting = span(timing.sendStart, timing.receiveHeadersEnd);
  return { stalled: timing.receiveHeadersEnd - dns - connect - waiting, dns, connect, waiting };
}

export function responseOf(response: Protocol.Network.Response): Response {
  const { url, status, statusText, headers, mimeType, timing, fromDiskCache, fromServiceWorker } = response;
  const servedBy = fromServiceWorker ? "service worker" : fromDiskCache ? "cache" : undefined;
  return { url, status, statusText, headers, mimeType, servedBy, phases: timing && phasesOf(timing) };
}

/** These come from another process, before or after the request that they belong to, and only for hops that used the network. */
export class WireHeaders {
  private readonly known = new Map<
    string,
    { hops: number } & Record<"sent" | "received", Protocol.Network.Headers[]>
  >();

  private of(id: string) {
    keepNewest(this.known, MOST_REQUESTS);
    return cached(this.known, id, () => ({ hops: 0, sent: [], received: [] }));
  }

  onEvent({ method, params }: DebuggerEvent): void {
    if (method === "Network.requestWillBeSentExtraInfo") this.of(params.requestId).sent.push(params.headers);
    else if (method === "Network.responseReceivedExtraInfo") this.of(params.requestId).received.push(params.headers);
  }

  nextHop(id: string): NonNullable<RequestStarted["wire"]> {
    const all = this.of(id);
    const hop = all.hops++;
    const own = (list: Protocol.Network.Headers[]) => (list.length === all.hops ? list[hop] : undefined);
    return () => ({ sent: own(all.sent), received: own(all.received) });
  }
}
