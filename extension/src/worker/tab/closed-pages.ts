// The browser's own pages, which a driver cannot enter.
import { ShutOut } from "../driver/driver";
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

/** Whether a failed load has left a security warning in an attached tab, such as for a certificate. */
export const showsWarning = async (tab: Tab): Promise<boolean> =>
  tab.attached && tab.loading.failure !== undefined && tab.driver.navigation.showsWarning();

/** As showsWarning, for a tab that may not be attached. */
export const isShutOut = (tab: Tab): Promise<boolean> =>
  tab.attached
    ? showsWarning(tab)
    : tab.attach(0).then(
        () => false,
        (error) => error instanceof ShutOut,
      );
