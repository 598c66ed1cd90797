// Firefox takes a load that an extension starts for the user's own, and gives it even SameSite=Strict cookies.
// A link may have those only on its page's own host, so any other hop starts afresh from the tab's blank page.
import { ignore } from "../time";

/** For each tab that is opening a link, the hosts of the documents that the link was in. */
const opening = new Map<number, (string | undefined)[]>();

function hostOf(address = ""): string | undefined {
  const url = URL.parse(address);
  return url?.hostname ? url.protocol + url.hostname : undefined;
}

export const noteLinkLoad = (tab: number, from: (string | undefined)[]): void =>
  void opening.set(tab, from.map(hostOf));

export const endLinkLoad = (tab: number): void => void opening.delete(tab);

/** Call for each hop of a tab's own document. If this gives anything, the hop must not be sent. */
export function restartIfForeign(tabId: number, url: string): Promise<unknown> | undefined {
  if (opening.get(tabId)?.every((host) => host === hostOf(url)) ?? true) return undefined;
  endLinkLoad(tabId);
  const func = (address: string) => location.replace(address);
  return chrome.scripting.executeScript({ target: { tabId }, world: "MAIN", func, args: [url] }).catch(ignore);
}
