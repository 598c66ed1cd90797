// Bringing things before the user.
import { ignore } from "../time";

/** With room for the debugging banner, which the browser puts in every window. */
const SIZE = { width: 420, height: 340 };
/** Clear of the browser's own toolbar, and of the middle of the page, where forms are. */
const INSET = { top: 150, right: 32 };

interface Shown {
  id: string;
  tab: number;
  windowId?: number | undefined;
}

export async function showTab(id: number): Promise<void> {
  const tab = await chrome.tabs.update(id, { active: true }).catch(ignore);
  if (tab) await chrome.windows.update(tab.windowId, { focused: true }).catch(ignore);
}

/** Gives the id of the request's window, opening one unless it is still there. */
export async function openRequestWindow({ id, tab, windowId }: Shown, focused: boolean): Promise<number | undefined> {
  if (windowId !== undefined && (await chrome.windows.get(windowId).catch(ignore))) return windowId;
  const open = (place: object) =>
    chrome.windows.create({ url: `request.html#${id}`, type: "popup", focused, ...SIZE, ...place });
  const beside = async () => {
    const { left = 0, top = 0, width = 0 } = await chrome.windows.get((await chrome.tabs.get(tab)).windowId);
    return open({ left: left + Math.max(0, width - SIZE.width - INSET.right), top: top + INSET.top });
  };
  // The browser refuses a place that is mostly off the screen.
  const opened = (await beside().catch(() => open({})))?.id;
  // A browser that was started with --window-size gives that size to every new window.
  if (opened !== undefined) await chrome.windows.update(opened, SIZE).catch(ignore);
  return opened;
}

export async function closeRequestWindow({ windowId }: Shown): Promise<void> {
  if (windowId !== undefined) await chrome.windows.remove(windowId).catch(ignore);
}
