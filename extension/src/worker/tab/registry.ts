// The tabs that runs have touched, and the browser's events about them.

import type { Browser } from "../driver/driver";
import { Emitter } from "../emitter";
import { changeSettings, isPaused, state } from "../state";
import { ignore } from "../time";
import { forgetDialog } from "./dialogs";
import { followDownloads } from "./downloads";
import { TOP } from "./frames";
import { restoreSetups } from "./lapses";
import { noteSwap } from "./swaps";
import { Tab } from "./tab";

let browser: Browser;
const tabs = new Map<number, Tab>();
export const tabsOpened = new Emitter<[opener: number, opened: Tab]>();

export const knownTab = (id: number | undefined): Tab | undefined => (id === undefined ? undefined : tabs.get(id));
export const knownTabs = (): Tab[] => [...tabs.values()];

export function tabOf(id: number): Tab {
  const known = tabs.get(id);
  if (known) return known;
  const tab = new Tab(id, browser);
  tabs.set(id, tab);
  tab.events.listen((event) => {
    if (event.type === "detached") noteAttachedTabs();
    else if (event.type === "opened") noteOpened(id, event.tab, event.url);
  });
  return tab;
}

const isHeld = (id: number): boolean => state.sync.holds.some((hold) => hold.tab === id);

/** Detaches from a tab that no run holds, though never in a dialog, which could then not be answered. */
export function releaseIfIdle(tab: Tab): void {
  if (state.session || tab.busy || (isHeld(tab.id) && !isPaused())) return;
  if (tab.dialogs.open) {
    tab.dialogs.onClosed = () => releaseIfIdle(tab);
    return;
  }
  if (tab.attached || tab.driver.lockedOut) void tab.detach();
  if (!isHeld(tab.id) && !tab.call) tabs.delete(tab.id);
}

/** Takes over the tabs that an earlier worker left attached, so that they are let go in their time. */
export async function adoptAttachedTabs(): Promise<void> {
  const { attachedTabs = [] } = await chrome.storage.session.get<{ attachedTabs?: number[] }>("attachedTabs");
  for (const id of attachedTabs) {
    const tab = tabOf(id);
    if (tab.attached || tab.busy) continue;
    await tab.dialogs.restore();
    if (tab.dialogs.open || isHeld(id) || state.session) await tab.attach(0).catch(ignore);
    else await tab.detach();
  }
}

let undone: Promise<void> | undefined;

/** An earlier worker's attachments outlive it. What it emulated or mocked there ends now, service or none. */
export function undoOldOverrides(): Promise<void> {
  undone ??= restoreSetups().then((left) => {
    for (const id of left) tabOf(id).driver.undoOverrides();
  });
  return undone;
}

let noted = "";

export function noteAttachedTabs(): void {
  const attachedTabs = knownTabs()
    .filter((tab) => tab.attached)
    .map((tab) => tab.id);
  if (attachedTabs.join() === noted) return;
  noted = attachedTabs.join();
  void chrome.storage.session.set({ attachedTabs });
}

export function followBrowser(driven: Browser): void {
  browser = driven;
  browser.follow(() => void (state.session || changeSettings({ paused: true })), knownTab);
  const remove = (id: number) => {
    const tab = tabs.get(id);
    tabs.delete(id);
    tab?.onClosed();
    forgetDialog(id);
  };
  chrome.tabs.onRemoved.addListener(remove);
  chrome.tabs.onReplaced?.addListener((to, from) => {
    void noteSwap(from, to);
    remove(from);
  });
  // A tab's openerTabId names the user's active tab when the real opener is in the background.
  chrome.webNavigation.onCreatedNavigationTarget.addListener(({ sourceTabId, tabId, url }) =>
    noteOpened(sourceTabId, tabId, url),
  );
  followDownloads(knownTabs);
}

function noteOpened(source: number, id: number, url: string): void {
  const opener = tabs.get(source);
  if (!opener?.busy && !state.session) return;
  const opened = tabOf(id);
  opened.call ??= opener?.call;
  opener?.loading.noteAsked(url);
  if (/^(blob:)?http/.test(url) && !opened.loading.commits) opened.loading.started(TOP, url);
  tabsOpened.tell(source, opened);
  opened.prompts.app.leadsTo(url);
}
