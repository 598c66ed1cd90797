// Learns how things stand in a tab as its driver attaches.

import { Failure } from "../../shared/failure";
import { ALL_SITES } from "../../shared/panel";
import type { DrivenTab } from "../driver/driver";
import { ignore } from "../time";
import { errorShownIn } from "./closed-pages";
import type { History } from "./history";
import type { Moves } from "./moves";
import { probe } from "./probe";
import type { Provenance } from "./provenance";

const WITHDRAWN =
  "the user has taken away Tabwire's access to sites in Firefox; ask them to turn on \"Access your data for all websites\" in about:addons, under Tabwire's permissions";

type Parts = { tab: DrivenTab; moves: Moves; history: History; provenance: Provenance };

/** `answered` resolves once the page itself has, which a busy one may never do. */
export async function survey({ tab, moves, history, provenance }: Parts): Promise<{ answered: Promise<void> }> {
  const [isAllowed, info, frames] = await Promise.all([
    chrome.permissions.contains(ALL_SITES),
    chrome.tabs.get(tab.id).catch(ignore),
    chrome.webNavigation.getAllFrames({ tabId: tab.id }).catch(ignore),
  ]);
  if (!info) throw tab.closedFailure();
  // Without it, requests would pass unseen and unguarded even in a page that has its content script already.
  if (!isAllowed) throw new Failure("forbidden", WITHDRAWN);
  const { url = "", discarded } = info;
  for (const frame of frames ?? []) moves.found(frame);
  if (url.startsWith("http")) history.note({ frameId: 0, parentFrameId: -1, url });
  moves.dormant = discarded;
  if (discarded) return { answered: Promise.resolve() };
  if (url !== "about:blank") moves.vacant = false;
  const [shown, source] = [moves.shownIn(0), provenance.of()];
  const answered = probe(tab).then((page) => {
    if (typeof page === "object") return void source.addresses.add(page.origin);
    if (!shown || shown !== moves.shownIn(0) || moves.isUnderWay(0) || !url.startsWith("http")) return;
    const error = errorShownIn(info);
    if (page === "silent" && info.status === "complete") moves.crashed();
    else if (error) moves.foundError(url, error);
  });
  return { answered };
}
