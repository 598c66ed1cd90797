// Finds the source maps of a page's scripts, by reading each script again.
import { cached } from "../../shared/cached";
import { type Original, readSourceMap, type SourceMap, sourceName } from "../../shared/source-map";
import type { CodePlace } from "../../shared/stack";
import type { DrivenTab } from "../driver/driver";
import { ignore } from "../time";
import type { HookedDocument } from "./hooked-document";
import { inFrame } from "./page";

/** Maps are large, so they are kept only while one reply may need them. */
const KEPT_MS = 10_000;

interface Found {
  map: SourceMap;
  /** What the map's sources are relative to. */
  base: string;
}

export class SourceMaps {
  private readonly found = new Map<string, Promise<Found | undefined>>();

  constructor(private readonly tab: DrivenTab) {}

  async original(
    from: HookedDocument,
    { url, line, column }: CodePlace,
    allowed: (url: string) => boolean,
  ): Promise<Original | undefined> {
    if (url.startsWith("http") && !allowed(url)) return undefined;
    const key = `${from.id} ${url}`;
    const found = await cached(this.found, key, () => {
      setTimeout(() => this.found.delete(key), KEPT_MS);
      return this.find(from, url, allowed).catch(ignore);
    });
    const original = found?.map(line, column);
    return found && original && { ...original, source: sourceName(original.source, found.base) };
  }

  private async find(from: HookedDocument, url: string, allowed: (url: string) => boolean): Promise<Found | undefined> {
    const written = await inFrame(this.tab, from.frame, "sourceMapAddress", url);
    if (!written) return undefined;
    const [, own = ""] = from.source.sites;
    const base = url.startsWith("http") ? url : own;
    if (written.startsWith("data:")) return { map: readSourceMap(await (await fetch(written)).text()), base };
    const { href, origin } = new URL(written, url);
    // A script may name any address, so only its own server and the page's are asked.
    if (![new URL(url).origin, own].includes(origin) || !allowed(href)) return undefined;
    return { map: readSourceMap(await inFrame(this.tab, from.frame, "sourceMapText", href)), base: href };
  }
}
