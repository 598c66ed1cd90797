// The driver for Chromium, by way of chrome.debugger. No other folder names the DevTools protocol.
import type { Emulation } from "../../protocol.gen";
import { Failure } from "../../shared/failure";
import { HOOK_BINDING } from "../../shared/hook-events";
import { type Browser, type ClosedPage, type DrivenTab, type Driver, type Mocker, ShutOut } from "../driver/driver";
import { ignore } from "../time";
import { attachingFor, Workers } from "./attaching";
import { Console } from "./console";
import { type Command, Debugger, type DebuggerEvent, type Setting } from "./debugger";
import { Drawing, followFrontTab } from "./drawing";
import { Emulating } from "./emulation";
import { TrustedInput } from "./input";
import { type Claim, Interception } from "./interception";
import { Listeners } from "./listeners";
import { mockingClaim } from "./mocking";
import { followMoves } from "./moves";
import { isWarningRefusal, Navigator } from "./navigation";
import { Requests } from "./network";
import { PageEvents } from "./page-events";
import { Provenance } from "./provenance";
import { Rendering } from "./rendering";
import { PageScripts } from "./scripts";
import { StyleSheets } from "./sheets";
import { TouchInput } from "./touch";
import { Worlds } from "./worlds";

const STORE = /^https:\/\/(chromewebstore\.google\.com|chrome\.google\.com\/webstore)/;

/** The drivers that are attached, or on their way there. */
const drivers = new Map<number, ChromiumDriver>();
let hookSource: Promise<string> | undefined;

class ChromiumDriver implements Driver {
  lockedOut = false;
  settingUp: Promise<void> | undefined;
  readonly cdp: Debugger;
  readonly navigation: Navigator;
  readonly requests: Requests;
  readonly scripts: PageScripts;
  readonly pictures: Drawing;
  readonly listeners: Listeners;
  readonly rendering: Rendering;
  readonly sheets: StyleSheets;
  private readonly provenance = new Provenance();
  private readonly worlds: Worlds;
  private readonly console: Console;
  private readonly events: PageEvents;
  private readonly interception: Interception;
  readonly emulating: Emulating;
  private readonly workers: Workers;
  private readonly mouse: TrustedInput;
  private readonly touch: TouchInput;
  private mocking: Claim | undefined;

  constructor(private readonly tab: DrivenTab) {
    const { provenance } = this;
    const cdp = new Debugger(tab);
    this.cdp = cdp;
    this.worlds = new Worlds(cdp);
    this.interception = new Interception(cdp);
    this.emulating = new Emulating(cdp);
    this.workers = new Workers(cdp);
    this.console = new Console(cdp, provenance);
    this.scripts = new PageScripts(cdp, this.worlds, provenance);
    this.events = new PageEvents(tab, this.worlds, provenance);
    this.mouse = new TrustedInput(cdp, this.worlds, this.scripts);
    this.touch = new TouchInput(cdp, this.worlds, this.scripts, this.emulating);
    this.navigation = new Navigator(cdp, provenance, this.interception);
    this.requests = new Requests(cdp, provenance, this.interception);
    this.pictures = new Drawing(cdp);
    this.listeners = new Listeners(cdp, this.worlds);
    this.rendering = new Rendering(cdp);
    this.sheets = new StyleSheets(cdp);
    const { worlds, workers, console, scripts, events, requests, interception, sheets } = this;
    for (const part of [sheets, provenance, worlds, workers, this, console, scripts, events, requests, interception])
      cdp.events.listen((event) => part.onEvent(event));
  }

  get attached(): boolean {
    return this.cdp.attached;
  }

  get input(): TrustedInput {
    return this.emulating.current.device ? this.touch : this.mouse;
  }

  sites(): string[] {
    return this.provenance.of().sites;
  }

  sitesAround(): string[] {
    return [];
  }

  async closedPage(_: number, url: string): Promise<ClosedPage | undefined> {
    return STORE.test(url) ? { kind: "restricted", what: "the extension store" } : undefined;
  }

  catchUp(): Promise<unknown> {
    return this.cdp.send("Runtime.evaluate", { expression: "0" });
  }

  answerDialog(accept: boolean, promptText: string): Promise<unknown> {
    return this.cdp.command("Page.handleJavaScriptDialog", { accept, promptText });
  }

  adoptFrame(parentDocument: string, child: { document: string; frameId: number }): Promise<void> {
    return this.worlds.adoptFrame(parentDocument, child);
  }

  emulate(emulation: Emulation): Promise<unknown> {
    const before = this.attaching();
    return Promise.all([
      this.emulating.set(emulation),
      this.workers.setOffline(emulation.offline === true),
      this.cdp.change([before], [this.attaching()]),
    ]);
  }

  mock(mocker: Mocker | undefined): Promise<unknown> {
    const { cdp, provenance, interception, requests, mocking } = this;
    const before = this.attaching();
    this.mocking = mocker && mockingClaim(cdp, provenance, mocker, (id, url) => requests.noteMocked(id, url));
    return Promise.all([
      this.mocking && interception.add(this.mocking),
      mocking && interception.remove(mocking),
      cdp.change([before], [this.attaching()]),
    ]);
  }

  undoOverrides(): void {
    // The frames' sessions end, and what was set in them.
    this.cdp.broadcast("Target.setAutoAttach", { autoAttach: false, waitForDebuggerOnStart: false, flatten: true });
    this.emulating.undoAll();
    this.interception.undoAll();
  }

  private attaching(): Setting {
    return attachingFor(this.mocking !== undefined || Object.keys(this.emulating.current).length > 0);
  }

  async attach(): Promise<void> {
    const { tab, cdp } = this;
    drivers.set(tab.id, this);
    try {
      await chrome.debugger.attach({ tabId: tab.id }, "1.3");
    } catch (error) {
      const reason = (error as Error).message;
      // The attachment of an earlier worker outlives it.
      const ours =
        /already attached/.test(reason) && (await cdp.command("Target.getTargetInfo").then(() => true, ignore));
      this.lockedOut = /different extension/.test(reason);
      if (!ours) {
        drivers.delete(tab.id);
        if (this.lockedOut) return;
        if (/No tab with/.test(reason)) throw tab.closedFailure();
        const Refusal = isWarningRefusal(reason) ? ShutOut : Failure;
        throw new Refusal(
          "restricted_page",
          `the browser does not let tab ${tab.id} be driven (${reason}); use another tab`,
        );
      }
      if (!(await tab.holdsOldDialog())) {
        // A new one replays the page's worlds and frames.
        await chrome.debugger.detach({ tabId: tab.id });
        return this.attach();
      }
    }
    cdp.attached = true;
    this.lockedOut = false;
    this.console.attachedAt = Date.now();
    tab.onEvent({ type: "attached" });
    this.setUp();
  }

  private setUp(): void {
    const { cdp } = this;
    const steps: Promise<unknown>[] = [
      this.setUpSession(),
      cdp.command("Emulation.setFocusEmulationEnabled", { enabled: true }),
      cdp.command("Performance.enable"),
      // It tells of a crash from before we came.
      cdp.command("Inspector.enable"),
    ];
    this.pictures.keepUp();
    const settingUp = Promise.allSettled(steps).then(() => {
      if (this.settingUp === settingUp) this.settingUp = undefined;
    });
    this.settingUp = settingUp;
  }

  private setUpSession(sessionId?: string): Promise<unknown> {
    hookSource ??= fetch("hook.js").then((response) => response.text());
    const ask = <M extends Command>(method: M, params?: object) => this.cdp.command(method, params, sessionId);
    return Promise.allSettled([
      ask("Page.getFrameTree").then(({ frameTree }) => this.provenance.survey(frameTree, sessionId)),
      ask("Page.enable"),
      ask("Runtime.enable"),
      ask("Log.enable"),
      ask("Runtime.addBinding", { name: HOOK_BINDING }),
      ask("Network.enable", { maxPostDataSize: 65_536 }),
      ask(...this.attaching()),
      this.emulating.setUp(sessionId),
      this.interception.setUp(sessionId),
      hookSource.then((source) => ask("Page.addScriptToEvaluateOnNewDocument", { source, runImmediately: true })),
    ]);
  }

  onEvent({ method, params, sessionId }: DebuggerEvent): void {
    if (method === "Target.attachedToTarget") {
      if (params.targetInfo.type === "iframe") {
        this.cdp.sessions.add(params.sessionId);
        void this.setUpSession(params.sessionId);
      }
      if (params.waitingForDebugger)
        this.cdp.command("Runtime.runIfWaitingForDebugger", {}, params.sessionId).catch(ignore);
    } else if (method === "Target.detachedFromTarget") {
      this.cdp.sessions.delete(params.sessionId);
      this.worlds.forget(params.sessionId);
    } else if (method === "Inspector.targetReloadedAfterCrash" && !sessionId) {
      // What was asked of the crashed page came to nothing.
      this.setUp();
      this.emulating.afterCrash().catch(ignore);
    }
  }

  onDetached(): void {
    if (!this.attached) return;
    drivers.delete(this.tab.id);
    this.cdp.attached = false;
    this.cdp.sessions.clear();
    this.mocking = undefined;
    const { provenance, worlds, rendering, sheets, requests, pictures, interception, emulating, workers } = this;
    for (const part of [provenance, worlds, rendering, sheets, requests, pictures, interception, emulating, workers])
      part.clear();
    this.tab.onEvent({ type: "detached", whileNavigating: this.events.forgetNavigations() });
  }

  async detach(): Promise<void> {
    this.onDetached();
    this.lockedOut = false;
    await chrome.debugger.detach({ tabId: this.tab.id }).catch(ignore);
  }
}

export const chromium: Browser = {
  driverFor: (tab) => new ChromiumDriver(tab),

  follow(stopped, known) {
    followMoves(known);
    chrome.debugger.onEvent.addListener(({ tabId = 0, sessionId }, method, params = {}) =>
      drivers.get(tabId)?.cdp.events.tell({ method, params, sessionId } as DebuggerEvent),
    );
    chrome.debugger.onDetach.addListener(({ tabId = 0 }, reason) => {
      drivers.get(tabId)?.onDetached();
      // Cancelling the debugging banner means stop.
      if (reason === "canceled_by_user") stopped();
    });
    chrome.tabs.onZoomChange.addListener(({ tabId, newZoomFactor }) =>
      drivers.get(tabId)?.emulating.onZoom(newZoomFactor).catch(ignore),
    );
    followFrontTab(() => [...drivers.values()].map(({ pictures }) => pictures));
  },
};
