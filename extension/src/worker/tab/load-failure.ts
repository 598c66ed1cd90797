// Why a page did not load, in words, and what to do next.

import type { LinkCall } from "../../protocol.gen";
import { Failure } from "../../shared/failure";
import { clip, quote } from "../../shared/text";
import { ShownFailure } from "../link";
import { refuseSite } from "../sites";
import { state } from "../state";
import type { Tab } from "./tab";

type Work = { call: LinkCall; tab: Tab };

const CHECK_SERVER = "check the address, and that its server is up";
const RETRY = "try again later";
const USERS_NETWORK = "the user must check their network";

/** The browser's codes without `net::ERR_`, the cause, and the next step. The first match counts. */
const CAUSES: [RegExp, string, string][] = [
  [/^NAME_(NOT_RESOLVED|RESOLUTION_FAILED)|^DNS_/, "its host name was not found (DNS)", "check the spelling"],
  [/^CONNECTION_REFUSED/, "the connection was refused, so nothing listens on that port", CHECK_SERVER],
  [/TIMED_OUT$/, "the server did not answer in time", CHECK_SERVER],
  [/^EMPTY_RESPONSE/, "the server closed the connection without an answer", RETRY],
  [/^CONNECTION_/, "the connection was cut", RETRY],
  [/^ADDRESS_/, "its address cannot be reached from this machine", CHECK_SERVER],
  [/^INTERNET_DISCONNECTED|^NETWORK_/, "this machine is offline, or its network changed", USERS_NETWORK],
  [/PROXY|^TUNNEL_|^SOCKS_/, "the proxy did not connect to it", CHECK_SERVER],
  [/^TOO_MANY_REDIRECTS/, "it redirects in a loop", "start from another page of the site, such as its sign-in"],
  [/REDIRECT$/, "it redirects to an address that the browser will not open", "use another address"],
  [/^UNSAFE_PORT/, "browsers refuse that port", "serve it on another"],
  [/CLIENT_AUTH/, "the server wants a client certificate that the browser does not have", "ask the user"],
  [/^SSL_/, "no secure connection could be made", "if the server speaks plain HTTP, use http://"],
  [/^BLOCKED_BY_ADMINISTRATOR/, "a policy of this browser blocks it", "ask the user"],
  [/^BLOCKED_BY_/, "the browser or one of its extensions blocked it", "ask the user"],
  [
    /^CACHE_MISS/,
    "it is the result of a form, and was not kept",
    'to send the form again, reload with dialog:"accept"',
  ],
  [
    /^INVALID_AUTH_CREDENTIALS/,
    "the server wants a sign-in (HTTP 401)",
    'repeat with dialog:"accept" and dialog_text:"user:password"',
  ],
  [/RESPONSE|^CONTENT_|ENCODING|^HTTP2_|^QUIC_/, "the server's answer was malformed or cut short", RETRY],
];

const CERTIFICATE_FAULTS: [RegExp, string][] = [
  [/AUTHORITY_INVALID|SELF_SIGNED/, "is self-signed, or from an authority that the browser does not trust"],
  [/DATE_INVALID/, "has expired, or is not valid yet"],
  [/COMMON_NAME_INVALID/, "is for another host name"],
  [/REVOKED/, "has been revoked"],
];

const STATUSES: Record<number, [string, string]> = {
  400: ["Bad Request", "check the address"],
  401: ["Unauthorized", "sign in first"],
  403: ["Forbidden", "sign in, or ask the user for access"],
  404: ["Not Found", "check the address"],
  405: ["Method Not Allowed", "come to it by the site's own form or link"],
  410: ["Gone", "look for it elsewhere"],
  429: ["Too Many Requests", RETRY],
  500: ["Internal Server Error", RETRY],
  502: ["Bad Gateway", RETRY],
  503: ["Service Unavailable", RETRY],
  504: ["Gateway Timeout", RETRY],
};

const pastWarning = (): string =>
  state.session
    ? "a session never passes that warning; navigate elsewhere, or use the op handoff in the user's own browser"
    : "only the user may pass the browser's warning: ask them with the op handoff, or navigate elsewhere";

function explain(error: string, status: number | undefined): string {
  const code = error.replace(/^net::ERR_/, "");
  if (status !== undefined && status >= 400 && /^(HTTP_RESPONSE_CODE_FAILURE|INVALID_RESPONSE)$/.test(code)) {
    const [name, next = status < 500 ? "check the address" : RETRY] = STATUSES[status] ?? [];
    return `the server answered HTTP ${status}${name ? ` (${name})` : ""} with no page; ${next}`;
  }
  if (code === "HTTP_RESPONSE_CODE_FAILURE") return `the server answered with an error and no page; ${RETRY}`;
  if (/^CERT|PINNED_KEY/.test(code)) {
    const fault = CERTIFICATE_FAULTS.find(([codes]) => codes.test(code))?.[1] ?? "is not valid";
    return `its certificate ${fault} (${error}); ${pastWarning()}`;
  }
  const [, cause = "the browser gave up", next = CHECK_SERVER] = CAUSES.find(([codes]) => codes.test(code)) ?? [];
  return `${cause} (${error}); ${next}`;
}

export function loadFailure(work: Work, url: string, error: string): Failure {
  refuseSite(work.call, url);
  const { logs, loading, signIn } = work.tab;
  const challenge = signIn.failure(error);
  if (challenge) return challenge;
  const shown = logs.secrets.address(url);
  const message = `${quote(clip(shown, 200))} failed to load: ${explain(error, loading.statusOf(url))}`;
  return new ShownFailure(message, { kind: "load_failed", url: shown });
}

/** For a call on a tab that shows a security warning. */
export function warningFailure(work: Work): Failure {
  const { id, loading } = work.tab;
  if (loading.failure && /CERT/.test(loading.failure.error))
    return loadFailure(work, loading.failure.url, loading.failure.error);
  return new Failure(
    "load_failed",
    `tab ${id} shows a security warning of the browser's, such as for a certificate; ${pastWarning()}`,
  );
}
