// A run's target as it looks now, for the sessions page. It takes no turn among the calls, and never attaches.

import type { LinkPictureResult, LinkTabParams } from "../protocol.gen";
import { isShown } from "./driver/frames";
import { isPaused, state } from "./state";
import { livingOpener } from "./tab/opening";
import { knownTab } from "./tab/registry";
import { presentId } from "./tab/swaps";
import type { Tab } from "./tab/tab";
import { ignore, within } from "./time";

const PATIENCE_MS = 2500;

/** A page is waited for once, and then passed over until it answers or the tab has another. The value is its commit. */
const overdue = new WeakMap<Tab, number>();

async function capture(tab: Tab): Promise<string | undefined> {
  const { commits } = tab.loading;
  if (overdue.get(tab) === commits) return undefined;
  const picture = tab.driver.pictures.glance().catch(ignore);
  return within(PATIENCE_MS, picture, () => {
    overdue.set(tab, commits);
    void picture.then(() => overdue.get(tab) === commits && overdue.delete(tab));
    return undefined;
  });
}

/** An agent on the socket can open the sessions page, so that shows no more of the user's browser than it may see. */
async function showsDeniedSite(tab: Tab): Promise<boolean> {
  if (state.session) return false;
  const frames = (await chrome.webNavigation.getAllFrames({ tabId: tab.id })) ?? [];
  const shown = frames.filter(isShown).map((frame) => frame.url);
  return !tab.allows(...shown, ...tab.driver.sites());
}

async function view(tab: Tab, { url = "", title = "" }: chrome.tabs.Tab): Promise<Omit<LinkPictureResult, "tab">> {
  const denied = { stale: "the tab shows a denied site" };
  if (await showsDeniedSite(tab)) return denied;
  const { secrets } = tab.logs;
  const place = { url: secrets.address(url), title: secrets.address(title).toWellFormed() };
  if (tab.crashed) return { ...place, stale: "the page has crashed" };
  if (tab.dialogs.open) return { ...place, stale: "the page shows a dialog" };
  const data = await capture(tab);
  if (await showsDeniedSite(tab)) return denied;
  return data ? { ...place, data } : { ...place, stale: "the page is not answering" };
}

export async function liveView({ run, tab: asked }: LinkTabParams): Promise<LinkPictureResult> {
  const target = presentId(asked);
  // After a popup has closed itself, the agent's next look is at its opener.
  const id = knownTab(target) ? target : ((await livingOpener(target)) ?? target);
  const info = await chrome.tabs.get(id).catch(ignore);
  if (!info) return { tab: id, stale: "the agent's tab has closed" };
  if (isPaused() && !state.session) return { tab: id, stale: "Tabwire is paused" };
  const tab = knownTab(id);
  if (!tab?.attached || !(state.session || tab.call?.run === run))
    return { tab: id, stale: "the agent has let go of its tab" };
  return { tab: id, ...(await view(tab, info)) };
}
