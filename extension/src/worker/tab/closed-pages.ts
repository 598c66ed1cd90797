// The browser's own pages, which the debugger cannot enter.
import { ignore, sleep } from "../time";
import type { Tab } from "./tab";

/** Empties the tab, so that it can be driven again. */
export async function blank(id: number): Promise<void> {
  await chrome.tabs.update(id, { url: "about:blank" });
  for (let tries = 0; tries < 500; tries++) {
    const info = await chrome.tabs.get(id).catch(ignore);
    if (!info || (info.url === "about:blank" && info.status === "complete")) return;
    await sleep(10);
  }
}

/** What the debugger says of a security warning, whether it was attached before or not. */
export const isWarningRefusal = (error: unknown): boolean => /Cannot attach to this target/.test(String(error));

/** Whether a failed load has left a security warning in an attached tab, such as for a certificate. */
export async function showsWarning(tab: Tab): Promise<boolean> {
  if (!tab.attached || !tab.loading.failure) return false;
  return tab.send("Target.getTargetInfo").then(() => false, isWarningRefusal);
}

/** As showsWarning, for a tab that may not be attached. */
export const isShutOut = (tab: Tab): Promise<boolean> =>
  tab.attached ? showsWarning(tab) : tab.attach(0).then(() => false, isWarningRefusal);
