// Opening a tab in a page's stead, which Firefox allows a page only after a person's own click.
import type { DrivenTab } from "../driver/driver";
import { lacking } from "../lacking";
import { noteLinkLoad } from "./link-loads";

/** The new tab takes its container from its opener, and is driven before it loads anything. */
export async function openBeside(opener: DrivenTab, frameId: number, url: string): Promise<void> {
  const frame = await chrome.webNavigation.getFrame({ tabId: opener.id, frameId });
  const { windowId, incognito, url: page } = await chrome.tabs.get(opener.id);
  const windows = await chrome.windows.getAll({ windowTypes: ["normal"] });
  // A popup's window takes no tabs.
  const place = windows.some(({ id }) => id === windowId)
    ? { windowId, openerTabId: opener.id }
    : await placeElsewhere(opener, windows.find((each) => each.incognito === incognito)?.id);
  const { id = 0 } = await chrome.tabs.create({ url: "about:blank", active: false, ...place });
  noteLinkLoad(id, [page, frame?.url]);
  opener.onEvent({ type: "opened", tab: id, url });
  await chrome.tabs.update(id, { url, loadReplace: true } as chrome.tabs.UpdateProperties);
}

async function placeElsewhere(opener: DrivenTab, windowId: number | undefined): Promise<{ windowId: number }> {
  const { cookieStoreId = "" } = (await chrome.tabs.get(opener.id)) as { cookieStoreId?: string };
  if (windowId !== undefined && !cookieStoreId.includes("container")) return { windowId };
  throw lacking("gesture", "the link opens a tab, which could not keep this popup's container or private window");
}
