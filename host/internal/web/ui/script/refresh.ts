// Keeps the page like the one that the service would send now.
import { main, parsePage, sleep } from "./dom";
import { watchLiveViews } from "./live";
import { morph } from "./morph";
import { showTrouble } from "./toast";

const REFRESH_MS = 2000;
const PATIENCE_MS = 15_000;

let latest: Promise<void> = Promise.resolve();

/** Resolves once the page is at least as new as this moment. An answer that a later one overtakes is dropped. */
export function refresh(): Promise<void> {
  const own: Promise<void> = fetch(location.href, { signal: AbortSignal.timeout(PATIENCE_MS) })
    .then(parsePage)
    .catch(() => undefined)
    .then((page) => (own === latest ? show(page) : latest));
  latest = own;
  return own;
}

/** Resolves once no refresh is under way. */
export const refreshed = (): Promise<void> => latest;

function show(page: Document | undefined): void {
  const fresh = page?.querySelector("main");
  showTrouble(fresh ? "" : "The service is not answering. This page shows what it last knew.");
  if (!page || !fresh) return;
  document.title = page.title;
  morph(main, fresh);
  watchLiveViews(refresh);
}

export async function keepFresh(): Promise<void> {
  watchLiveViews(refresh);
  for (;;) {
    await sleep(REFRESH_MS);
    await refreshed();
    if (!document.hidden && "refresh" in main.dataset) await refresh();
  }
}
