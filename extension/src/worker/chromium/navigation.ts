// Moving a tab. Before a load sends a form again, the browser asks a person, but not a debugger.
import type { HeldPosts, HistoryEntry, Navigation } from "../driver/driver";
import { ignore, sleep } from "../time";
import type { Debugger } from "./debugger";
import type { Claim, Interception } from "./interception";
import { loadErrorOf } from "./moves";
import type { Provenance } from "./provenance";

/** What the debugger says of a security warning, whether it was attached before or not. */
export const isWarningRefusal = (error: unknown): boolean => /Cannot attach to this target/.test(String(error));

export class Navigator implements Navigation {
  readonly awaitsErrorPage = false;

  constructor(
    private readonly cdp: Debugger,
    private readonly provenance: Provenance,
    private readonly interception: Interception,
  ) {}

  async go(url: string, ms?: number) {
    const answer = await this.cdp.send("Page.navigate", { url }, undefined, ms);
    const error = answer.errorText ? loadErrorOf(answer.errorText) : undefined;
    return { download: answer.isDownload === true, error: error?.cause === "aborted" ? undefined : error };
  }

  async leaveClosedPage(): Promise<boolean> {
    const { id } = this.cdp.tab;
    await chrome.tabs.update(id, { url: "about:blank" });
    for (let tries = 0; tries < 500; tries++) {
      const info = await chrome.tabs.get(id).catch(ignore);
      if (!info || (info.url === "about:blank" && info.status === "complete")) break;
      await sleep(10);
    }
    return true;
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
    const { cdp, interception } = this;
    const lower = () => {
      stopListening();
      void interception.remove(claim);
    };
    const stopListening = cdp.events.listen(({ method, params }) => {
      if (method === "Page.frameNavigated" && !params.frame.parentId) lower();
    });
    const takes: Claim["takes"] = ({ requestId, request, frameId, resourceType }, sessionId) => {
      if (sessionId || resourceType !== "Document") return false;
      if (request.method === "POST") {
        held.stopped = true;
        // An aborted load leaves the page as it was. Where there was none, an error page keeps the form for later.
        const errorReason = hasNoPage ? "BlockedByClient" : "Aborted";
        cdp.send("Fetch.failRequest", { requestId, errorReason }).catch(ignore);
        return true;
      }
      // What the new page posts is its own doing. The request is answered first.
      if (hasNoPage || frameId === this.provenance.topFrame) queueMicrotask(lower);
      return false;
    };
    const claim: Claim = { pattern: { resourceType: "Document" }, pastWorkers: likely, takes };
    const held = { stopped: false, lower, raised: interception.add(claim) };
    return held;
  }
}
