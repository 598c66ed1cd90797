// Finds the source maps of a page's scripts. The script debugger slows a page, so it is on only for as long as it takes to list them.
import type { Protocol } from "devtools-protocol";
import { cached } from "../../shared/cached";
import { type Original, readSourceMap, type SourceMap, sourceName } from "../../shared/source-map";
import type { CodePlace } from "../../shared/stack";
import { ignore } from "../time";
import type { Debugger, DebuggerEvent } from "./debugger";

/** Maps are large, so they are kept only while one reply may need them. */
const KEPT_MS = 10_000;
const MOST_BYTES = 30 << 20;

type Script = Protocol.Debugger.ScriptParsedEvent;

interface Listing {
  at: number;
  scripts: Script[];
  done: Promise<unknown>;
  maps: Map<Script, Promise<SourceMap | undefined>>;
}

/** Where and when a stack was taken. */
interface Taken {
  sessionId: string | undefined;
  contextId: number;
  frameId: string;
  origin: string;
  at: number;
  /** The ids of the scripts that are known to be on it. A module that was swapped in place keeps its address. */
  scriptIds: Set<string>;
}

export class SourceMaps {
  private readonly listings = new Map<string | undefined, Listing>();

  constructor(private readonly cdp: Debugger) {}

  onEvent({ method, params, sessionId }: DebuggerEvent): void {
    if (method === "Debugger.scriptParsed" && params.sourceMapURL) this.listings.get(sessionId)?.scripts.push(params);
  }

  async original(
    taken: Taken,
    { url, line, column }: CodePlace,
    allowed: (url: string) => boolean,
  ): Promise<Original | undefined> {
    const listing = this.listing(taken);
    await listing.done;
    const named = listing.scripts.filter(
      (each) =>
        each.url === url &&
        each.executionContextId === taken.contextId &&
        (each.hasSourceURL || (each.startLine <= line && line <= each.endLine)),
    );
    const script =
      named.find((each) => taken.scriptIds.has(each.scriptId)) ?? (named.length === 1 ? named[0] : undefined);
    if (!script) return undefined;
    const from = script.embedderName?.startsWith("http") ? script.embedderName : taken.origin;
    const { sourceMapURL: written = "" } = script;
    const address = written.startsWith("data:") ? undefined : URL.parse(written, from);
    // A script may name any address, so only its own server and the page's are asked.
    const mayAsk = address && [URL.parse(from)?.origin, taken.origin].includes(address.origin) && allowed(address.href);
    if (address !== undefined && !mayAsk) return undefined;
    const map = await cached(listing.maps, script, () =>
      (address ? this.load(address.href, taken) : fetch(written).then((data) => data.text())).then(
        readSourceMap,
        ignore,
      ),
    );
    // A script in a document counts its places from the document's start, unless it has a name of its own.
    const [top, left] = script.hasSourceURL ? [0, 0] : [script.startLine, script.startColumn];
    const found = map?.(line - top, line === top ? column - left : column);
    return found && { ...found, source: sourceName(found.source, address?.href ?? from) };
  }

  private listing({ sessionId, at }: Taken): Listing {
    const { cdp, listings } = this;
    const last = listings.get(sessionId);
    if (last && last.at > at) return last;
    const listed = cdp.send("Debugger.enable", { maxScriptsCacheSize: 0 }, sessionId).catch(ignore);
    // Sent at once, so that no `debugger` statement can hold the page.
    cdp.command("Debugger.disable", {}, sessionId).catch(ignore);
    const listing: Listing = { at: Date.now(), scripts: [], done: listed, maps: new Map() };
    listings.set(sessionId, listing);
    void listed.then(() =>
      setTimeout(() => listings.get(sessionId) === listing && listings.delete(sessionId), KEPT_MS),
    );
    return listing;
  }

  /** As DevTools loads it: with the frame's cookies and proxy, unseen by the page. */
  private async load(url: string, { frameId, sessionId }: Taken): Promise<string> {
    const { cdp } = this;
    const options = { disableCache: false, includeCredentials: true };
    const { resource } = await cdp.send("Network.loadNetworkResource", { frameId, url, options }, sessionId);
    const { stream: handle } = resource;
    const decoder = new TextDecoder();
    let text = "";
    try {
      for (let more = handle !== undefined; more && text.length < MOST_BYTES; ) {
        const { data, base64Encoded, eof } = await cdp.send("IO.read", { handle, size: 1 << 20 }, sessionId);
        text += base64Encoded ? decoder.decode(Uint8Array.fromBase64(data), { stream: true }) : data;
        more = !eof;
      }
    } finally {
      if (handle) cdp.command("IO.close", { handle }, sessionId).catch(ignore);
    }
    return text;
  }
}
