// Site rules. The worker applies them to addresses, and each frame to its own origin.

export interface SiteRules {
  /** A site must match every one of these lists. */
  allow: string[][];
  deny: string[];
  /** The service's own `host:port` addresses. */
  own: string[];
}

export const OWN_PAGES = "Tabwire's own pages are closed to agents; use another address";

const bareHost = (host: string): string => host.replace(/\.+$/, "");

/** `example.com` is that host alone; `*.example.com` is that host and all below it. */
function matches(pattern: string, url: URL): boolean {
  const written = pattern.trim();
  if (written === "*") return true;
  const wild = written.startsWith("*.");
  const rule = URL.parse(`http://${wild ? written.slice(2) : written}`);
  if (!rule) return false;
  const [host, ruled] = [bareHost(url.hostname), bareHost(rule.hostname)];
  return host === ruled || (wild && host.endsWith(`.${ruled}`));
}

const portOf = (url: URL): string => url.port || (url.protocol === "https:" || url.protocol === "wss:" ? "443" : "80");

const isThisMachine = (host: string): boolean =>
  /^(127\.\d+\.\d+\.\d+|0\.0\.0\.0|(.*\.)?localhost|\[::1?\]|\[::ffff:(7f[\da-f]{2}:[\da-f]+|0:0)\])$/.test(
    bareHost(host),
  );

function isOwn(address: string, url: URL): boolean {
  const own = URL.parse(`http://${address}`);
  if (!own || portOf(own) !== portOf(url)) return false;
  return isThisMachine(url.hostname) || bareHost(own.hostname) === bareHost(url.hostname);
}

/** Why the rules refuse an address, or undefined. Addresses with no host, such as about:blank, pass. */
export function siteRefusal(rules: SiteRules, address: string): string | undefined {
  const url = URL.parse(address.replace(/^(blob|filesystem|view-source):/, ""));
  if (!url?.hostname || !/^(http|ws)s?:$/.test(url.protocol)) return undefined;
  if (rules.own.some((own) => isOwn(own, url))) return OWN_PAGES;
  const denied = rules.deny.some((pattern) => matches(pattern, url));
  if (denied || !rules.allow.every((list) => list.some((pattern) => matches(pattern, url)))) {
    return "the user's site rules deny this site; go to another, or ask the user to change TABWIRE_ALLOW_SITES, TABWIRE_DENY_SITES or the popup's blocked sites";
  }
  return undefined;
}

/** The rule that "block this site" makes of an address: its host without `www`, and all below it. */
export function patternFor(address: string): string | undefined {
  const url = URL.parse(address.replace(/^blob:/, ""));
  const host = url && /^https?:$/.test(url.protocol) ? bareHost(url.hostname) : "";
  if (!host) return undefined;
  return /^(\[|[\d.]+$)/.test(host) ? host : `*.${host.replace(/^www\.(?=.+\..)/, "")}`;
}

/** The web addresses that a text names, such as a header. One that starts with `//` is given a scheme. */
export const addressesIn = (text: string): string[] =>
  (text.match(/(?:https?:|wss?:|^)\/\/[^\s,;<>"']+/g) ?? []).flatMap(
    (written) => URL.parse(written.replace(/^(ws|(?=\/))/, (ws) => (ws ? "http" : "http:")))?.href ?? [],
  );
