// Asks a frame what it shows, before and without the content script.
import type { DrivenTab } from "../driver/driver";

interface Probed {
  origin: string;
  /** The content of its `meta` that orders a refresh. */
  refresh: string;
  base: string;
  historyLength: number;
  /** The addresses of the history's entries of its origin that lie next to each other, and its own place among them. */
  entries: string[];
  index: number;
}

/** Runs in the frame, so it may name nothing outside itself. */
const report = (): Probed => ({
  origin: window.origin,
  refresh: document.querySelector("meta[http-equiv=refresh i]")?.getAttribute("content") ?? "",
  base: document.baseURI,
  historyLength: history.length,
  entries: Array.from(window.navigation?.entries() ?? [], ({ url }) => url ?? ""),
  index: window.navigation?.currentEntry?.index ?? 0,
});

/** A `closed` frame shows a page of Firefox's own. One that is `silent` has no process, or was just replaced. */
export async function probe({ id }: DrivenTab, frame = 0): Promise<Probed | "closed" | "silent"> {
  try {
    const target = { tabId: id, frameIds: [frame] };
    const [answer] = await chrome.scripting.executeScript({ target, func: report, injectImmediately: true });
    return answer?.result ?? "silent";
  } catch (error) {
    return /Missing host permission/.test(String(error)) ? "closed" : "silent";
  }
}
