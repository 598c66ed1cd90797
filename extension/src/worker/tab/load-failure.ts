// Why a page did not load, in words, and what to do next.

import type { LinkCall } from "../../protocol.gen";
import { Failure } from "../../shared/failure";
import { clip, quote } from "../../shared/text";
import { traits } from "../browser";
import { isOfCertificate, isWarning, type LoadCause, type LoadError } from "../driver/moves";
import { ShownFailure } from "../link";
import { refuseSite } from "../sites";
import { state } from "../state";
import type { Tab } from "./tab";

type Work = { call: LinkCall; tab: Tab };

const CHECK_SERVER = "check the address, and that its server is up";
const RETRY = "try again later";
const USERS_NETWORK = "the user must check their network";

/** Each cause in words, and the next step. */
const CAUSES: Partial<Record<LoadCause, [string, string]>> = {
  dns: ["its host name was not found (DNS)", "check the spelling"],
  refused: ["the connection was refused, so nothing listens on that port", CHECK_SERVER],
  timedOut: ["the server did not answer in time", CHECK_SERVER],
  noAnswer: ["the server closed the connection without an answer", RETRY],
  cut: ["the connection was cut", RETRY],
  unreachable: ["its address cannot be reached from this machine", CHECK_SERVER],
  offline: ["this machine is offline, or its network changed", USERS_NETWORK],
  proxy: ["the proxy did not connect to it", CHECK_SERVER],
  redirectLoop: ["it redirects in a loop", "start from another page of the site, such as its sign-in"],
  badRedirect: ["it redirects to an address that the browser will not open", "use another address"],
  unsafePort: ["browsers refuse that port", "serve it on another"],
  clientCertificate: ["the server wants a client certificate that the browser does not have", "ask the user"],
  noTls: ["no secure connection could be made", "if the server speaks plain HTTP, use http://"],
  httpsOnly: ["the user has set the browser to load only secure pages", "ask them with the op handoff"],
  policy: ["a policy of this browser blocks it", "ask the user"],
  blocked: ["the browser or one of its extensions blocked it", "ask the user"],
  formNotKept: [
    "it is the result of a form, and was not kept",
    traits.lacks.resend?.instead ?? 'to send the form again, reload with dialog:"accept"',
  ],
  signIn: ["the server wants a sign-in (HTTP 401)", 'repeat with dialog:"accept" and dialog_text:"user:password"'],
  malformed: ["the server's answer was malformed or cut short", RETRY],
};

const CERTIFICATE_FAULTS: Partial<Record<LoadCause, string>> = {
  untrustedCertificate: "is self-signed, or from an authority that the browser does not trust",
  expiredCertificate: "has expired, or is not valid yet",
  misnamedCertificate: "is for another host name",
  revokedCertificate: "has been revoked",
};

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

function explain(error: LoadError, status: number | undefined): string {
  const { cause, code } = error;
  if (status !== undefined && status >= 400 && (cause === "emptyError" || cause === "malformed")) {
    const [name, next = status < 500 ? "check the address" : RETRY] = STATUSES[status] ?? [];
    return `the server answered HTTP ${status}${name ? ` (${name})` : ""} with no page; ${next}`;
  }
  if (cause === "emptyError") return `the server answered with an error and no page; ${RETRY}`;
  if (isOfCertificate(error))
    return `its certificate ${CERTIFICATE_FAULTS[cause] ?? "is not valid"} (${code}); ${pastWarning()}`;
  if (cause === "warning") return `the browser shows a security warning, such as for a certificate; ${pastWarning()}`;
  const [words, next] = CAUSES[cause] ?? ["the browser gave up", CHECK_SERVER];
  return `${words} (${code}); ${next}`;
}

export function loadFailure(work: Work, url: string, error: LoadError): Failure {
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
  if (loading.failure && isWarning(loading.failure.error))
    return loadFailure(work, loading.failure.url, loading.failure.error);
  return new Failure(
    "load_failed",
    `tab ${id} shows a security warning of the browser's, such as for a certificate; ${pastWarning()}`,
  );
}
