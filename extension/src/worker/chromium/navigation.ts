// Moving a tab. Before a load sends a form again, the browser asks a person, but not a debugger.
import type { HeldPosts, HistoryEntry, Navigation } from "../driver/driver";
import { ignore } from "../time";
import type { Debugger } from "./debugger";
import type { Provenance } from "./provenance";

/** What the debugger says of a security warning, whether it was attached before or not. */
export const isWarningRefusal = (error: unknown): boolean => /Cannot attach to this target/.test(String(error));

export class Navigator implements Navigation {
  constructor(
    private readonly cdp: Debugger,
    private readonly provenance: Provenance,
  ) {}

  async go(url: string, ms?: number) {
    const answer = await this.cdp.send("Page.navigate", { url }, undefined, ms);
    const error = answer.errorText === "net::ERR_ABORTED" ? undefined : answer.errorText;
    return { download: answer.isDownload === true, error };
  }

  reload(): Promise<unknown> {
    return this.cdp.send("Page.reload");
  }

  stop(): Promise<unknown> {
    return this.cdp.send("Page.stopLoading");
  }

  async entry(steps: number): Promise<HistoryEntry | undefined> {
    const history = await this.cdp.send("Page.getNavigationHistory");
    const entry = history.entries[history.currentIndex + steps];
    const visit = () => this.cdp.send("Page.navigateToHistoryEntry", { entryId: entry?.id });
    return entry && { url: entry.url, byForm: /form_submit|reload/.test(entry.transitionType), visit };
  }

  showsWarning(): Promise<boolean> {
    return this.cdp.send("Target.getTargetInfo").then(() => false, isWarningRefusal);
  }

  /** It judges by the request itself, since the page may have been loaded before we came. */
  holdPosts({ likely, hasNoPage }: { likely: boolean; hasNoPage: boolean }): HeldPosts {
    const { cdp } = this;
    let standing = true;
    const lower = () => {
      if (!standing) return;
      standing = false;
      stopListening();
      cdp.broadcast("Fetch.disable");
      if (likely) cdp.broadcast("Network.setBypassServiceWorker", { bypass: false });
    };
    const stopListening = cdp.events.listen(({ method, params, sessionId }) => {
      if (method === "Page.frameNavigated" && !params.frame.parentId) lower();
      if (method !== "Fetch.requestPaused" || sessionId) return;
      const { requestId, request, frameId } = params;
      if (request.method === "POST") {
        held.stopped = true;
        // An aborted load leaves the page as it was. Where there was none, an error page keeps the form for later.
        const errorReason = hasNoPage ? "BlockedByClient" : "Aborted";
        cdp.send("Fetch.failRequest", { requestId, errorReason }).catch(ignore);
        return;
      }
      cdp.send("Fetch.continueRequest", { requestId }).catch(ignore);
      // What the new page posts is its own doing.
      if (hasNoPage || frameId === this.provenance.topFrame) lower();
    });
    // A request that a service worker takes would pass unseen.
    if (likely) cdp.broadcast("Network.setBypassServiceWorker", { bypass: true });
    const held = {
      stopped: false,
      lower,
      raised: cdp.send("Fetch.enable", { patterns: [{ resourceType: "Document" }] }),
    };
    return held;
  }
}
