// Which addresses a call may open, read and drive.
import type { LinkCall } from "../protocol.gen";
import { Failure } from "../shared/failure";
import { OWN_PAGES, type SiteRules, siteRefusal } from "../shared/sites";
import { clip, quote } from "../shared/text";
import { state } from "./state";

export const rulesOf = (call: LinkCall): SiteRules => ({
  allow: call.allow_sites ?? [],
  deny: [...(call.deny_sites ?? []), ...state.settings.blockedSites],
  own: state.sync.own_addrs ?? [],
});

const refusalOf = (call: LinkCall, url: string): string | undefined =>
  url.startsWith(chrome.runtime.getURL("")) ? OWN_PAGES : siteRefusal(rulesOf(call), url);

export const siteAllowed = (call: LinkCall, url: string): boolean => refusalOf(call, url) === undefined;

export function refuseSite(call: LinkCall, url: string): void {
  const refusal = refusalOf(call, url);
  if (refusal) throw new Failure("site_denied", refusal);
}

/** A blank, data or blob page may have been written by any site, and a local file is on no list of allowed ones. */
export function isOfUnknownSite(call: LinkCall, url: string): boolean {
  const { allow, deny } = rulesOf(call);
  const ruled = allow.length > 0 || deny.length > 0;
  return (ruled && /^(about:|data:|blob:null|$)/.test(url)) || (allow.length > 0 && url.startsWith("file:"));
}

export const isWebPage = (url: string): boolean => /^((blob:)?https?:|about:blank|$)/.test(url);

/** Whether a host is named as a developer's own server is. */
export const isLocalHost = (host: string): boolean => /^(\[.*\]|[\d.]+|[^.]+|.*\.(localhost|test|local))$/.test(host);

/** Turns what an agent wrote into an address that may be opened. */
export function addressToOpen(call: LinkCall, written: string): string {
  const text = written.trim();
  const bare = !/^[a-z][a-z\d+.-]*:/i.test(text) || /^[^/:]+:\d+([/?#]|$)/.test(text);
  const host = bare && !/^[/.\\]/.test(text) ? (URL.parse(`http://${text}`)?.hostname ?? "") : "";
  const url = bare ? host && URL.parse(`${isLocalHost(host) ? "http" : "https"}://${text}`) : URL.parse(text);
  if (!url)
    throw new Failure(
      "invalid_params",
      `url ${quote(clip(text, 100))} is not an address; give one such as https://example.com/`,
    );
  if (!/^https?:$/.test(url.protocol) && url.href !== "about:blank") {
    throw new Failure("invalid_params", `url must be http, https or about:blank, not ${quote(url.protocol)}`);
  }
  refuseSite(call, url.href);
  return url.href;
}
