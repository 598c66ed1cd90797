// A tab that the browser has discarded has no size until it is next shown, and nothing on its page can be reached.
import { ignore } from "../time";
import type { Tab } from "./tab";

/** Gives such a tab the size of the one in front of its window, for as long as it is attached. */
export async function lendSize(tab: Tab, { windowId }: chrome.tabs.Tab): Promise<void> {
  const [{ width, height } = {}] = await chrome.tabs.query({ active: true, windowId });
  const metrics = { width: width || 1280, height: height || 720, deviceScaleFactor: 0, mobile: false };
  // With no page yet, the answer comes only once there is one.
  tab.send("Emulation.setDeviceMetricsOverride", metrics).catch(ignore);
}
