// Decodes what the debugger says of a tab's navigations, dialogs, downloads and choosers.

import { keepNewest } from "../../shared/bounded";
import { headerOf } from "../../shared/headers";
import type { DrivenTab } from "../driver/driver";
import type { DriverEvent } from "../driver/events";
import type { DebuggerEvent } from "./debugger";
import type { Provenance } from "./provenance";
import type { Worlds } from "./worlds";

const MOST_NAVIGATIONS = 50;

export class PageEvents {
  /** The frame of each navigation to the web that has no answer yet, by its request. */
  private readonly navigations = new Map<string, string>();

  constructor(
    private readonly tab: DrivenTab,
    private readonly worlds: Worlds,
    private readonly provenance: Provenance,
  ) {}

  /** Returns whether there were any. */
  forgetNavigations(): boolean {
    const any = this.navigations.size > 0;
    this.navigations.clear();
    return any;
  }

  onEvent(heard: DebuggerEvent): void {
    const event = this.decode(heard);
    if (event) this.tab.onEvent(event);
  }

  private decode({ method, params, sessionId }: DebuggerEvent): DriverEvent | false {
    const { provenance, navigations } = this;
    switch (method) {
      case "Page.frameStartedNavigating": {
        const { url, frameId, loaderId, navigationType } = params;
        if (url.startsWith("http") && navigationType === "differentDocument")
          keepNewest(navigations.set(loaderId, frameId), MOST_NAVIGATIONS);
        return { type: "headingFor", url, source: provenance.of(frameId) };
      }
      case "Network.responseReceivedExtraInfo": {
        const { requestId, statusCode, headers } = params;
        const frameId = navigations.get(requestId);
        if (!frameId || statusCode < 300 || statusCode >= 400) return false;
        return { type: "headingFor", url: headerOf(headers, "location"), source: provenance.of(frameId) };
      }
      case "Network.responseReceived":
      case "Network.loadingFailed":
        navigations.delete(params.requestId);
        return false;
      case "Page.frameNavigated": {
        const { url, parentId, loaderId } = params.frame;
        const top = !parentId && !sessionId;
        if (top) navigations.clear();
        return { type: "committed", url, top, load: loaderId };
      }
      case "Page.frameStoppedLoading":
        return params.frameId === provenance.topFrame && { type: "pageLoaded" };
      case "Page.frameScheduledNavigation": {
        const { frameId, delay, reason, url } = params;
        const refreshes = frameId === provenance.topFrame && reason.endsWith("Refresh");
        return refreshes && { type: "refreshOrdered", url, ms: 1000 * delay };
      }
      case "Page.javascriptDialogOpening": {
        const { type, message, url, frameId, defaultPrompt } = params;
        const sites = [url, ...provenance.of(frameId).sites];
        return { type: "dialogOpened", dialog: { type, message, sites, defaultPrompt } };
      }
      case "Page.javascriptDialogClosed":
        return { type: "dialogClosed" };
      case "Page.downloadWillBegin":
        return { type: "download", url: params.url };
      case "Page.windowOpen":
        return { type: "windowOpening" };
      case "Page.fileChooserOpened": {
        const { frameId, backendNodeId } = params;
        const hold = (document: string) => this.worlds.hold(document, frameId, backendNodeId as number);
        return { type: "chooser", hold: backendNodeId ? hold : undefined };
      }
      case "Inspector.targetCrashed":
        return !sessionId && { type: "crashed" };
      default:
        return false;
    }
  }
}
