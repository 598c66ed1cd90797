// Greets the service, keeps it told of this browser, and keeps the worker there to be called.

import * as protocol from "../protocol.gen";
import { traits } from "./browser";
import { stopCalls } from "./calls";
import { forgetNotice } from "./first-reply";
import { link, serviceGone } from "./link";
import { tellObservers } from "./observers";
import { openOffscreen } from "./offscreen";
import { isSessionBrowser, setUpSession } from "./session";
import { changeState, loadSettings, state, stateChanges } from "./state";
import { retellLapses } from "./tab/lapses";
import { forgetGroups } from "./tab/opening";
import { adoptAttachedTabs, knownTabs, releaseIfIdle, undoOldOverrides } from "./tab/registry";
import { restoreSwaps } from "./tab/swaps";
import { ignore } from "./time";
import { forgetNumbers } from "./view/numbers";
import { forgetRun } from "./view/refs";

declare const TABWIRE_BUILD: string;
declare const TABWIRE_PROTOCOL: string;

const WATCHDOG_DELAY_MS = 1500;

let focusedAt = 0;
let told = "";
let greeted: Promise<void> = Promise.resolve();

export const ready = (): Promise<void> => greeted;

const stateParams = (): protocol.LinkStateParams => ({
  name: state.settings.name,
  paused: state.settings.paused,
  focused_at: focusedAt,
  no_site_access: state.noSiteAccess,
});

function tellState(): void {
  const params = stateParams();
  if (!state.connected || JSON.stringify(params) === told) return;
  told = JSON.stringify(params);
  link.notify(protocol.LinkState, params);
}

/** Only an unpacked folder has this file. */
const storedBuild = (): Promise<string | undefined> =>
  fetch("/.build.json").then(
    async (response) => (await response.json()).build,
    () => undefined,
  );

async function greet(): Promise<void> {
  const [onDisk, stored] = await Promise.all([
    storedBuild(),
    chrome.storage.session.get<{ epoch?: string; focusedAt?: number }>(["epoch", "focusedAt"]),
    state.settings.profile ? undefined : loadSettings(),
    restoreSwaps(),
    undoOldOverrides(),
  ]);
  const epoch = stored.epoch ?? crypto.randomUUID();
  // A browser that has just been started is the one that its user has in mind.
  focusedAt ||= stored.focusedAt ?? Date.now();
  // Should the worker stop before this is stored, its runs fail once, as after a restart of the browser.
  if (!stored.epoch) void chrome.storage.session.set({ epoch, focusedAt });
  const hello: protocol.LinkHelloParams = {
    version: chrome.runtime.getManifest().version,
    build: TABWIRE_BUILD,
    protocol: TABWIRE_PROTOCOL,
    stored: onDisk,
    rereads_package: traits.rereadsPackage,
    profile: state.settings.profile,
    epoch,
    ...traits.product(),
    imitates_input: traits.imitatesInput,
    lacks: Object.entries(traits.lacks).map(([capability, { cannot }]) => ({ capability, cannot })),
    ...stateParams(),
  };
  told = JSON.stringify(stateParams());
  const { session, ...sync } = await link.request<protocol.LinkHelloResult>(protocol.LinkHello, hello);
  changeState({ session, sync: { ...sync, holds: sync.holds ?? [] }, connected: true, trouble: "" });
  await Promise.all([session && setUpSession(session), adoptAttachedTabs()]);
}

/** The offscreen document restarts a stopped worker. The alarm is for when both are gone. */
function stayAwake(): void {
  chrome.runtime.onConnect.addListener(ignore);
  chrome.runtime.onStartup.addListener(ignore);
  chrome.runtime.onInstalled.addListener(ignore);
  const startWatchdogs = () => {
    chrome.alarms.onAlarm.addListener(() => link.connect());
    void chrome.alarms.create("reconnect", { periodInMinutes: 0.5 });
    void openOffscreen();
  };
  // A session's first page should not have to share the machine with them.
  if (isSessionBrowser) setTimeout(startWatchdogs, WATCHDOG_DELAY_MS);
  else startWatchdogs();
}

export function connect(): void {
  link.onOpen = () => {
    greeted = greet();
    return greeted;
  };
  link.onClose = (reason) => {
    stopCalls(serviceGone());
    retellLapses();
    changeState({ connected: false, trouble: reason });
    void tellObservers((observer) => observer.disconnected?.());
    // Tabs are let go if the service stays away, but a restart must not cost an open dialog or the logs.
    setTimeout(() => state.connected || changeState({ sync: { ...state.sync, holds: [] } }), 10_000);
  };
  link.handle(protocol.LinkUnavailable, ({ message }: protocol.LinkUnavailableParams) =>
    changeState({ trouble: message }),
  );
  link.handle(protocol.LinkSync, (sync: protocol.LinkSyncParams) =>
    changeState({ sync: { ...sync, holds: sync.holds ?? [] } }),
  );
  link.handle(protocol.LinkReload, () => chrome.runtime.reload());
  link.handle(protocol.LinkRunEnded, async ({ run }: protocol.LinkRunParams) => {
    forgetNotice(run);
    forgetNumbers(run);
    for (const tab of knownTabs()) forgetRun(tab, run);
    await Promise.all([forgetGroups(run), tellObservers((observer) => observer.runEnded?.(run))]);
  });
  stateChanges.listen(() => {
    tellState();
    for (const tab of knownTabs()) {
      tab.overrides.review();
      releaseIfIdle(tab);
    }
  });
  chrome.windows.onFocusChanged.addListener((windowId) => {
    if (windowId === chrome.windows.WINDOW_ID_NONE) return;
    focusedAt = Date.now();
    void chrome.storage.session.set({ focusedAt });
    tellState();
  });
  link.connect();
  stayAwake();
}
