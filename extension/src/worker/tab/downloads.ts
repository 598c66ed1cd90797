// The browser does not say which tab a download came from, so it is known by its address.

import { quote } from "../../shared/text";
import { Emitter } from "../emitter";
import { sleep } from "../time";
import type { Tab } from "./tab";

type Item = chrome.downloads.DownloadItem;

/** Where a browser has no `finalUrl`, `url` is the last address. */
const finalUrlOf = (item: Item): string => item.finalUrl ?? item.url;

export const sitesOf = (item: Item): string[] => [finalUrlOf(item), item.referrer ?? ""];

export const downloadsBegun = new Emitter<[item: Item, tab: Tab]>();

export function followDownloads(tabs: () => Tab[]): void {
  chrome.downloads.onCreated.addListener(async (item) => {
    const asked = ({ loading }: Tab) => [item.url, finalUrlOf(item)].some((url) => loading.hasAsked(url));
    const find = () =>
      tabs()
        .filter(asked)
        .sort((a, b) => b.loading.askedAt - a.loading.askedAt)[0];
    // The tab's own word of it may come a moment later.
    for (let tries = 0; !find() && tries < 50 && tabs().some((tab) => tab.busy); tries++) await sleep(20);
    const tab = find();
    if (!tab) return;
    downloadsBegun.tell(item, tab);
    log(item, tab);
  });
}

function log(item: Item, tab: Tab): void {
  let latest = item;
  const update = async ({ id }: { id: number }) => {
    if (id !== item.id) return;
    latest = (await chrome.downloads.search({ id }))[0] ?? latest;
    if (latest.state !== "in_progress") chrome.downloads.onChanged.removeListener(update);
  };
  chrome.downloads.onChanged.addListener(update);
  void update(item);
  tab.logs.add(tab.logs.entries.downloads, {
    sites: sitesOf(item),
    text: () => `${latest.state.replace("_", " ")} ${quote(latest.filename)}`,
  });
}
