// A tab that the browser has discarded has no size, is not drawn and hears no input, until it has been in front once.
import { ignore } from "../time";

/** Brings such a tab to the front and at once gives the user theirs back. It must have begun to load, or this loads it. */
export async function showOnce(id: number): Promise<void> {
  const { width, active, discarded, windowId } = await chrome.tabs.get(id);
  if (width || active || discarded) return;
  const [users] = await chrome.tabs.query({ active: true, windowId });
  await chrome.tabs.update(id, { active: true });
  if (users?.id !== undefined) await chrome.tabs.update(users.id, { active: true }).catch(ignore);
}
