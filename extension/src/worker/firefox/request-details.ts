// Reads what Firefox's webRequest tells of one request.
import { headerOf } from "../../shared/headers";
import { OWN_REQUEST } from "../../shared/marks";
import type { Request, Response } from "../driver/events";
import { byName } from "../driver/web-request";
import type { Provenance } from "./provenance";

/** The members of all its events. */
export interface Details {
  requestId: string;
  url: string;
  method: string;
  type: string;
  timeStamp: number;
  frameId: number;
  documentId?: string;
  documentUrl?: string;
  originUrl?: string;
  frameAncestors?: { url: string }[];
  requestBody?: chrome.webRequest.OnBeforeRequestDetails["requestBody"];
  requestHeaders?: chrome.webRequest.HttpHeader[];
  responseHeaders?: chrome.webRequest.HttpHeader[];
  statusCode?: number;
  statusLine?: string;
  redirectUrl?: string;
  fromCache?: boolean;
  responseSize?: number;
  error?: string;
  realm?: string;
  isProxy?: boolean;
}

/** Firefox does not tell `fetch` from XMLHttpRequest. */
const KINDS: Record<string, string> = {
  main_frame: "document",
  sub_frame: "document",
  xmlhttprequest: "fetch",
  imageset: "image",
  beacon: "ping",
  web_manifest: "manifest",
  speculative: "other",
};

/** `from` is the hop that led here. */
export function requestOf(details: Details, provenance: Provenance, from: Request | undefined): Request {
  const { requestId, method, type, documentId, originUrl, frameAncestors = [] } = details;
  const url = details.url.replace(/#.*/s, "");
  const isIcon = type === "image" && URL.parse(url)?.pathname === "/favicon.ico";
  const kind = isIcon ? "other" : (KINDS[type] ?? type);
  const isDocument = kind === "document";
  // The frame may have gone on to another document by now, so the request's own word counts.
  const named = [details.documentUrl, originUrl, ...frameAncestors.map((frame) => frame.url)];
  const known = provenance.ofDocument(documentId)?.sites ?? [];
  const source = {
    sites: [...new Set([...named.filter((site) => site?.match(/^(blob:)?http/)), ...known])] as string[],
  };
  const documentUrl = isDocument ? (from?.documentUrl ?? details.url) : (details.documentUrl ?? url);
  const load = isDocument ? requestId : (documentId ?? "");
  return { method, url, kind, load, documentUrl, source, page: type === "main_frame", outcome: {} };
}

type Answer = Pick<Details, "url" | "statusCode" | "statusLine" | "responseHeaders" | "fromCache">;

export function responseOf({ url, statusCode = 0, statusLine = "", responseHeaders, fromCache }: Answer): Response {
  const headers = byName(responseHeaders);
  const mimeType = (headerOf(headers, "content-type").split(";")[0] ?? "").trim().toLowerCase();
  const statusText = statusLine.split(" ").slice(2).join(" ");
  return { url, status: statusCode, statusText, headers, mimeType, servedBy: fromCache ? "cache" : undefined };
}

export const leadsOn = ({ status, headers }: Response): boolean =>
  status >= 300 && status < 400 && headerOf(headers, "location") !== "";

export const isAttachment = ({ headers }: Response): boolean =>
  /^\s*attachment/i.test(headerOf(headers, "content-disposition"));

/** The page's own process withholds such an answer from it, and webRequest is not told. */
export function lacksCors(request: Request, sent: Record<string, string>, { headers }: Response): boolean {
  const origin = headerOf(sent, "origin");
  const mode = headerOf(sent, "sec-fetch-mode") || (/^(GET|HEAD)$/.test(request.method) ? "cors" : "");
  const isForeign = origin !== "" && origin !== URL.parse(request.url)?.origin;
  const allowed = headerOf(headers, "access-control-allow-origin").trim();
  return request.kind !== "websocket" && mode === "cors" && isForeign && allowed !== "*" && allowed !== origin;
}

/** Whether a content script asked for it. */
export const isOurs = ({ type, url }: Details): boolean => type === "xmlhttprequest" && url.endsWith(OWN_REQUEST);
