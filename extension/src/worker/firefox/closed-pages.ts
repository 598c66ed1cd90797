// What a frame shows when Firefox lets no content script into it, though its address is on the web.
import { MaxPDFBytes } from "../../protocol.gen";
import { Failure } from "../../shared/failure";
import type { ClosedPage, DrivenTab } from "../driver/driver";
import type { LoadError } from "../driver/moves";
import { ignore } from "../time";
import type { Moves } from "./moves";
import type { Requests } from "./network";
import { probe } from "./probe";

const OWN_ICON = /^chrome:\/\/.*\/([\w-]+)\.svg$/;
const OTHERS = "one of Mozilla's own sites, or Firefox's JSON viewer, which a reload turns into text";

/** Of a page that we did not see load, only the tab's icon says which of Firefox's own it is. */
const iconOf = (info: chrome.tabs.Tab | undefined): string | undefined => OWN_ICON.exec(info?.favIconUrl ?? "")?.[1];

export function errorShownIn(info: chrome.tabs.Tab): LoadError | undefined {
  const icon = iconOf(info);
  if (icon === "warning" || icon === "blocked") return { cause: "warning", code: icon };
  return icon === "info" ? { cause: "unknown", code: "an error page" } : undefined;
}

async function pdfFile(requests: Requests, url: string): Promise<string> {
  const file = await requests.pdfAt(url);
  if (file) return (await file.bytes()).toBase64();
  throw new Failure(
    "load_failed",
    `Firefox lets a PDF be read only if it loads while the tab is driven and is under ${MaxPDFBytes >> 20} MiB; reload it, and read again`,
  );
}

export async function closedPage(
  tab: DrivenTab,
  { moves, requests }: { moves: Moves; requests: Requests },
  frame: number,
  url: string,
): Promise<ClosedPage | undefined> {
  const shown = moves.shownIn(frame);
  const [page, info] = await Promise.all([probe(tab, frame), chrome.tabs.get(tab.id).catch(ignore)]);
  if (page !== "closed" || moves.isUnderWay(frame) || moves.shownIn(frame) !== shown) return undefined;
  if (shown?.error) return { kind: "error" };
  const isPdf = requests.hasPdfAt(url) || (frame === 0 && iconOf(info) === "pdf");
  if (isPdf) return { kind: "pdf", document: shown?.document ?? url, file: () => tab.bounded(pdfFile(requests, url)) };
  return { kind: "restricted", what: OTHERS };
}
