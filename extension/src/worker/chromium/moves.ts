// Navigations, which webNavigation tells of even while the debugger is locked out.
import type { DrivenTab } from "../driver/driver";
import type { LoadCause, LoadError } from "../driver/moves";

/** The browser's codes without `net::ERR_`. The first match counts. */
const CAUSES: [RegExp, LoadCause][] = [
  [/^ABORTED$/, "aborted"],
  [/^CERT_(AUTHORITY_INVALID|SELF_SIGNED)/, "untrustedCertificate"],
  [/^CERT_DATE_INVALID/, "expiredCertificate"],
  [/^CERT_COMMON_NAME_INVALID/, "misnamedCertificate"],
  [/^CERT.*REVOKED/, "revokedCertificate"],
  [/^CERT|PINNED_KEY/, "badCertificate"],
  [/^NAME_(NOT_RESOLVED|RESOLUTION_FAILED)|^DNS_/, "dns"],
  [/^CONNECTION_REFUSED/, "refused"],
  [/TIMED_OUT$/, "timedOut"],
  [/^EMPTY_RESPONSE/, "noAnswer"],
  [/^CONNECTION_/, "cut"],
  [/^ADDRESS_/, "unreachable"],
  [/^INTERNET_DISCONNECTED|^NETWORK_/, "offline"],
  [/PROXY|^TUNNEL_|^SOCKS_/, "proxy"],
  [/^TOO_MANY_REDIRECTS/, "redirectLoop"],
  [/REDIRECT$/, "badRedirect"],
  [/^UNSAFE_PORT/, "unsafePort"],
  [/CLIENT_AUTH/, "clientCertificate"],
  [/^SSL_/, "noTls"],
  [/^BLOCKED_BY_ADMINISTRATOR/, "policy"],
  [/^BLOCKED_BY_/, "blocked"],
  [/^CACHE_MISS/, "formNotKept"],
  [/^INVALID_AUTH_CREDENTIALS/, "signIn"],
  [/^HTTP_RESPONSE_CODE_FAILURE$/, "emptyError"],
  [/RESPONSE|^CONTENT_|ENCODING|^HTTP2_|^QUIC_/, "malformed"],
];

export function loadErrorOf(code: string): LoadError {
  const name = code.replace(/^net::ERR_/, "");
  return { cause: CAUSES.find(([codes]) => codes.test(name))?.[1] ?? "unknown", code };
}

export function followMoves(known: (id: number) => DrivenTab | undefined): void {
  const navigation = chrome.webNavigation;
  const active = ({ tabId, documentLifecycle }: { tabId: number; documentLifecycle?: string }) =>
    documentLifecycle === "prerender" ? undefined : known(tabId);
  for (const [events, type] of [
    [navigation.onBeforeNavigate, "started"],
    [navigation.onCommitted, "committed"],
    [navigation.onHistoryStateUpdated, "stayed"],
    [navigation.onReferenceFragmentUpdated, "stayed"],
  ] as const)
    events.addListener((event) => active(event)?.onMove({ type, frame: event.frameId, url: event.url }));
  navigation.onErrorOccurred.addListener((event) =>
    active(event)?.onMove({ type: "failed", frame: event.frameId, url: event.url, error: loadErrorOf(event.error) }),
  );
}
