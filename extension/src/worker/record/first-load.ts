// The first request of a tab that a page opens, which is under way before the driver can attach.

import type { LinkCall, RecordedRequest } from "../../protocol.gen";
import type { RequestStarted } from "../driver/events";
import { byName, textOf } from "../driver/web-request";
import { isSessionBrowser } from "../session";
import { siteAllowed } from "../sites";
import { TOP } from "../tab/frames";
import { knownTab, tabsOpened } from "../tab/registry";
import type { Tab } from "../tab/tab";
import { report } from "./report";

interface FirstLoad {
  over: boolean;
  /** The addresses that the driver has told of. */
  heard: Set<string>;
  /** When each hop ended that was reported from here. */
  reported: Map<string, number>;
}

const firstLoads = new WeakMap<Tab, FirstLoad>();
let watching = false;

/** Whether a request that the driver tells of is in the trace already. It may hear of a first load early, late or never. */
export function isReported(tab: Tab, { request, time }: RequestStarted): boolean {
  // So early, the driver may not know which frame is the top one.
  const load = request.kind === "document" ? firstLoads.get(tab) : undefined;
  if (load && !load.over) load.heard.add(request.url);
  return time < (load?.reported.get(request.url) ?? 0);
}

export function watchFirstLoads(isTraced: (call: LinkCall) => boolean): void {
  if (watching) return;
  watching = true;
  tabsOpened.listen((_, tab) => {
    if (tab.call?.trace) firstLoads.set(tab, { over: false, heard: new Set(), reported: new Map() });
  });
  if (isSessionBrowser) followPageRequests(isTraced);
}

/** In the user's browser there is only what the page knows of its own load: no redirect, header or body. */
export async function recallFirstLoad(tab: Tab, call: LinkCall): Promise<void> {
  if (isSessionBrowser || !firstLoads.delete(tab)) return;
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

/** A session's browser tells of every page's request, attached or not. */
function followPageRequests(isTraced: (call: LinkCall) => boolean): void {
  const { webRequest } = chrome;
  const pages: chrome.webRequest.RequestFilter = { urls: ["http://*/*", "https://*/*"], types: ["main_frame"] };
  const open = new Map<string, { time: number; request: RecordedRequest }>();

  function end(ended: Ended): undefined {
    const { requestId, tabId, timeStamp, statusCode = 0, statusLine, responseHeaders, redirectUrl, error } = ended;
    const hop = open.get(requestId);
    const tab = knownTab(tabId);
    const load = tab && firstLoads.get(tab);
    open.delete(requestId);
    if (!hop || !tab?.call || !load || load.over) return;
    const { call } = tab;
    load.over = !redirectUrl;
    if (!isTraced(call) || load.heard.has(hop.request.url) || !siteAllowed(call, hop.request.url)) return;
    load.reported.set(hop.request.url, timeStamp);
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
