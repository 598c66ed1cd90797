// A tab that the browser has discarded has no size, is not drawn and hears no input, until it has been in front once.
import { state } from "../state";
import { ignore } from "../time";
import type { TabCore } from "./core";

/** Two at once would take each other's tab for the user's. */
let showing: Promise<unknown> = Promise.resolve();

/** Brings such a tab to the front and at once gives the user theirs back. One that has not begun to load is left for later. */
export async function ensureSize(tab: TabCore): Promise<void> {
  if (tab.hasSize || state.session) return;
  const shown = showing.then(() => showOnce(tab.id));
  showing = shown.catch(ignore);
  tab.hasSize = await shown;
}

async function showOnce(id: number): Promise<boolean> {
  const { width, active, discarded, windowId } = await chrome.tabs.get(id);
  if (discarded) return false;
  if (width || active) return true;
  const [users] = await chrome.tabs.query({ active: true, windowId });
  await chrome.tabs.update(id, { active: true });
  if (users?.id !== undefined) await chrome.tabs.update(users.id, { active: true }).catch(ignore);
  return true;
}
