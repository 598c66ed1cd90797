// Loading a page of the tab's history. Before that sends a form again, the browser asks a person, but not a debugger.
import type { Protocol } from "devtools-protocol";
import { ignore } from "../time";
import type { Tab } from "./tab";

export type HistoryEntry = Pick<Protocol.Page.NavigationEntry, "url" | "transitionType">;

/** The entry that many steps from the present one. */
export async function historyEntry(tab: Tab, steps: number): Promise<Protocol.Page.NavigationEntry | undefined> {
  const { entries, currentIndex } =
    await tab.send<Protocol.Page.GetNavigationHistoryResponse>("Page.getNavigationHistory");
  return entries[currentIndex + steps];
}

/** Of a page that we did not see load, the history tells only whether a form may have led to it. */
const mayBePost = ({ loading }: Tab, entry: HistoryEntry | undefined): boolean =>
  !entry || (loading.wasPosted(entry.url) ?? /form_submit|reload/.test(entry.transitionType));

/** Whether the page that the tab shows at this address may be the result of a POST. */
export const mayBePosted = async (tab: Tab, url: string): Promise<boolean> =>
  tab.loading.wasPosted(url) ?? mayBePost(tab, await historyEntry(tab, 0).catch(ignore));

/** Holds back a POST. It judges by the request itself, since the page may have been loaded before we came. */
export class RepostGuard {
  /** Whether a POST was held back. */
  stopped = false;
  private stopListening: (() => void) | undefined;
  private bypassing = false;

  constructor(private readonly tab: Tab) {}

  /** `entry` is the place in the history that is about to be loaded, if that is known. */
  async raise(entry: HistoryEntry | undefined): Promise<void> {
    const { tab } = this;
    const hasNoPage = tab.crashed || tab.discarded;
    this.stopListening = tab.listen((method, params, sessionId) => {
      if (method === "Page.frameNavigated" && !(params as Protocol.Page.FrameNavigatedEvent).frame.parentId)
        this.lower();
      if (method !== "Fetch.requestPaused" || sessionId) return;
      const { requestId, request, frameId } = params as Protocol.Fetch.RequestPausedEvent;
      if (request.method === "POST") {
        this.stopped = true;
        // An aborted load leaves the page as it was. Where there was none, an error page keeps the form for later.
        const errorReason = hasNoPage ? "BlockedByClient" : "Aborted";
        tab.send("Fetch.failRequest", { requestId, errorReason }).catch(ignore);
        return;
      }
      tab.send("Fetch.continueRequest", { requestId }).catch(ignore);
      // What the new page posts is its own doing.
      if (hasNoPage || frameId === tab.provenance.topFrame) this.lower();
    });
    // A request that a service worker takes would pass unseen.
    this.bypassing = mayBePost(tab, entry);
    if (this.bypassing) tab.broadcast("Network.setBypassServiceWorker", { bypass: true });
    await tab.send("Fetch.enable", { patterns: [{ resourceType: "Document" }] });
  }

  lower(): void {
    if (!this.stopListening) return;
    this.stopListening();
    this.stopListening = undefined;
    this.tab.broadcast("Fetch.disable", {});
    if (this.bypassing) this.tab.broadcast("Network.setBypassServiceWorker", { bypass: false });
  }
}
