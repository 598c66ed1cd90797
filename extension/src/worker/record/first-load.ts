// The first request of a tab that a page opens, which is under way before the driver can attach.

import type { LinkCall, RecordedRequest } from "../../protocol.gen";
import { isSessionBrowser } from "../session";
import { siteAllowed } from "../sites";
import { TOP } from "../tab/frames";
import { knownTab, tabsOpened } from "../tab/registry";
import type { Tab } from "../tab/tab";
import { report } from "./report";

/** For each opened tab whose first load is still to be reported, the addresses that its driver did hear of. */
const owed = new WeakMap<Tab, Set<string>>();
let watching = false;

export const notePageRequest = (tab: Tab, url: string): void => void owed.get(tab)?.add(url);

export function watchFirstLoads(isTraced: (call: LinkCall) => boolean): void {
  if (watching) return;
  watching = true;
  tabsOpened.listen((_, tab) => void (tab.call?.trace && owed.set(tab, new Set())));
  if (isSessionBrowser) followPageRequests(isTraced);
}

/** In the user's browser there is only what the page knows of its own load: no redirect, header or body. */
export async function recallFirstLoad(tab: Tab, call: LinkCall): Promise<void> {
  if (isSessionBrowser || !owed.delete(tab)) return;
  const [load, entry] = await Promise.all([tab.frames.call(TOP, "ownLoad"), tab.driver.navigation.entry(0)]);
  if (!load?.request.url.startsWith("http") || !siteAllowed(call, load.request.url)) return;
  const request = { ...load.request, type: "document", method: entry?.byForm ? "FORM" : "GET" };
  report({ run: call.run, tab: tab.id }, { time: load.time, request });
}

type Headers = chrome.webRequest.HttpHeader[] | undefined;
type Ended = chrome.webRequest.WebRequestDetails & {
  statusCode?: number;
  statusLine?: string;
  responseHeaders?: Headers;
  redirectUrl?: string;
  error?: string;
};

const byName = (headers: Headers = []) => Object.fromEntries(headers.map(({ name, value = "" }) => [name, value]));

function textOf({ formData, raw }: chrome.webRequest.OnBeforeRequestDetails["requestBody"] = {}): string | undefined {
  const fields = Object.entries(formData ?? {}).flatMap(([name, values]) => values.map((value) => [name, `${value}`]));
  return formData
    ? `${new URLSearchParams(fields)}`
    : raw?.map(({ bytes }) => new TextDecoder().decode(bytes)).join("");
}

/** A session's browser tells of every page's request, attached or not. */
function followPageRequests(isTraced: (call: LinkCall) => boolean): void {
  const { webRequest } = chrome;
  const pages: chrome.webRequest.RequestFilter = { urls: ["http://*/*", "https://*/*"], types: ["main_frame"] };
  const open = new Map<string, { time: number; request: RecordedRequest }>();

  function end(ended: Ended): undefined {
    const { requestId, tabId, timeStamp, statusCode = 0, statusLine, responseHeaders, redirectUrl, error } = ended;
    const hop = open.get(requestId);
    const tab = knownTab(tabId);
    const heard = tab && owed.get(tab);
    open.delete(requestId);
    if (tab && !redirectUrl) owed.delete(tab);
    const call = tab?.call;
    if (!hop || !heard || !call || !isTraced(call)) return;
    if (heard.has(hop.request.url) || !siteAllowed(call, hop.request.url)) return;
    const type = responseHeaders?.find(({ name }) => /^content-type$/i.test(name))?.value;
    const request = {
      ...hop.request,
      status: statusCode,
      status_text: statusLine?.split(" ").slice(2).join(" "),
      // The headers of a redirect name where it leads.
      response_headers: !redirectUrl || siteAllowed(call, redirectUrl) ? byName(responseHeaders) : {},
      mime_type: type?.split(";")[0],
      duration_ms: timeStamp - hop.time,
      failure: error,
    };
    report({ run: call.run, tab: tabId }, { time: hop.time, request });
  }

  webRequest.onBeforeRequest.addListener(
    ({ requestId, method, url, requestBody, timeStamp: time }): undefined => {
      const request = {
        method,
        url: url.replace(/#.*/, ""),
        type: "document",
        status: 0,
        post_data: textOf(requestBody),
      };
      open.set(requestId, { time, request });
    },
    pages,
    ["requestBody"],
  );
  webRequest.onSendHeaders.addListener(
    ({ requestId, requestHeaders }) =>
      Object.assign(open.get(requestId)?.request ?? {}, { headers: byName(requestHeaders) }),
    pages,
    ["requestHeaders"],
  );
  webRequest.onBeforeRedirect.addListener(end, pages, ["responseHeaders"]);
  webRequest.onCompleted.addListener(end, pages, ["responseHeaders"]);
  webRequest.onErrorOccurred.addListener(end, pages);
}
