// A frame that takes the focus cannot tell the frames of other origins itself.
import type { FocusTaken } from "../../shared/focus-events";
import { ignore } from "../time";

export function relayFocus(): void {
  chrome.runtime.onMessage.addListener(({ focusTakenAt }: Partial<FocusTaken>, { tab }) => {
    if (focusTakenAt !== undefined && tab?.id !== undefined)
      chrome.tabs.sendMessage<FocusTaken>(tab.id, { focusTakenAt }).catch(ignore);
  });
}
