// What the page has loaded, and the means to read it again.

import { OWN_REQUEST } from "../../shared/marks";

const MOST_SCRIPTS = 100;

/** The mark keeps it out of the tab's log of requests. */
export const fetchUnlogged = (url: string, init?: RequestInit): Promise<Response> => fetch(url + OWN_REQUEST, init);

/** Nothing goes over the network for this. */
export const fetchCached = (url: string): Promise<Response> =>
  fetchUnlogged(url, { cache: "only-if-cached", mode: "same-origin" });

export const loadedBy = (initiators: RegExp): string[] =>
  (performance.getEntriesByType("resource") as PerformanceResourceTiming[])
    .filter(({ initiatorType }) => initiators.test(initiatorType))
    .map(({ name }) => name);

export const loadedScripts = (): string[] =>
  [...new Set([...[...document.scripts].map(({ src }) => src), ...loadedBy(/^script$/)])].filter(Boolean);

export const ownScripts = (): string[] =>
  loadedScripts()
    .filter((url) => url.startsWith(`${self.origin}/`))
    .slice(0, MOST_SCRIPTS);
