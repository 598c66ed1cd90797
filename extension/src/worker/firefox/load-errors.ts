// Firefox's reasons for a failed load. webNavigation gives an nsresult's number, and an error page's address a word.
import type { LoadCause, LoadError } from "../driver/moves";

const NETWORK = 0x804b0000;
const URI_LOADER = 0x805d0000;
/** NSS counts its three kinds of error up from below zero, and an nsresult holds the count's size. */
const SECURITY = 0x805a0000;
const [SEC, SSL, PKIX] = [0x2000, 0x3000, 0x4000].map((base) => SECURITY + base) as [number, number, number];

const RESULTS: [number, string, LoadCause][] = [
  [0x80004004, "NS_ERROR_ABORT", "aborted"],
  [NETWORK + 2, "NS_BINDING_ABORTED", "aborted"],
  [NETWORK + 13, "NS_ERROR_CONNECTION_REFUSED", "refused"],
  [NETWORK + 14, "NS_ERROR_NET_TIMEOUT", "timedOut"],
  [NETWORK + 16, "NS_ERROR_OFFLINE", "offline"],
  [NETWORK + 18, "NS_ERROR_UNKNOWN_PROTOCOL", "badRedirect"],
  [NETWORK + 19, "NS_ERROR_PORT_ACCESS_NOT_ALLOWED", "unsafePort"],
  [NETWORK + 20, "NS_ERROR_NET_RESET", "noAnswer"],
  [NETWORK + 27, "NS_ERROR_INVALID_CONTENT_ENCODING", "malformed"],
  [NETWORK + 29, "NS_ERROR_CORRUPTED_CONTENT", "malformed"],
  [NETWORK + 30, "NS_ERROR_UNKNOWN_HOST", "dns"],
  [NETWORK + 31, "NS_ERROR_REDIRECT_LOOP", "redirectLoop"],
  [NETWORK + 35, "NS_ERROR_NET_ERROR_RESPONSE", "emptyError"],
  [NETWORK + 36, "NS_ERROR_NET_EMPTY_RESPONSE", "emptyError"],
  [NETWORK + 42, "NS_ERROR_UNKNOWN_PROXY_HOST", "proxy"],
  [NETWORK + 70, "NS_ERROR_DOCUMENT_NOT_CACHED", "formNotKept"],
  [NETWORK + 71, "NS_ERROR_NET_INTERRUPT", "cut"],
  [NETWORK + 72, "NS_ERROR_PROXY_CONNECTION_REFUSED", "proxy"],
  [NETWORK + 76, "NS_ERROR_NET_PARTIAL_TRANSFER", "malformed"],
  [NETWORK + 86, "NS_ERROR_HTTPS_ONLY", "httpsOnly"],
  [URI_LOADER + 30, "NS_ERROR_MALWARE_URI", "warning"],
  [URI_LOADER + 31, "NS_ERROR_PHISHING_URI", "warning"],
  [URI_LOADER + 35, "NS_ERROR_UNWANTED_URI", "warning"],
  [URI_LOADER + 38, "NS_ERROR_HARMFUL_URI", "warning"],
  [0x80780003, "NS_ERROR_BLOCKED_BY_POLICY", "policy"],
  [SEC - 11, "SEC_ERROR_EXPIRED_CERTIFICATE", "expiredCertificate"],
  [SEC - 12, "SEC_ERROR_REVOKED_CERTIFICATE", "revokedCertificate"],
  [SEC - 13, "SEC_ERROR_UNKNOWN_ISSUER", "untrustedCertificate"],
  [SEC - 20, "SEC_ERROR_UNTRUSTED_ISSUER", "untrustedCertificate"],
  [SSL - 12, "SSL_ERROR_BAD_CERT_DOMAIN", "misnamedCertificate"],
  [SSL - 25, "SSL_ERROR_RX_RECORD_TOO_LONG", "noTls"],
  [SSL - 181, "SSL_ERROR_RX_CERTIFICATE_REQUIRED_ALERT", "clientCertificate"],
  [PKIX - 1, "MOZILLA_PKIX_ERROR_CA_CERT_USED_AS_END_ENTITY", "untrustedCertificate"],
  [PKIX - 5, "MOZILLA_PKIX_ERROR_NOT_YET_VALID_CERTIFICATE", "expiredCertificate"],
  [PKIX - 14, "MOZILLA_PKIX_ERROR_SELF_SIGNED_CERT", "untrustedCertificate"],
];

export const ABORTED: LoadError = { cause: "aborted", code: "NS_BINDING_ABORTED" };

/** `text` is such as "Error code 2152398850". */
export function loadErrorOf(text: string): LoadError {
  const result = Number(/\d+$/.exec(text)?.[0]);
  const [, code = `0x${result.toString(16)}`, cause] = RESULTS.find(([each]) => each === result) ?? [];
  if (cause) return { cause, code };
  if (result <= SECURITY || result > PKIX) return { cause: "unknown", code };
  return { cause: result > SEC && result <= SSL ? "noTls" : "badCertificate", code };
}

const PAGES: Record<string, LoadCause> = {
  neterror: "unknown",
  certerror: "badCertificate",
  blocked: "warning",
  httpsonlyerror: "httpsOnly",
  framecrashed: "unknown",
};

/** What an error page's own address says, if it is one. */
export function errorPageAt(address: string): LoadError | undefined {
  const url = URL.parse(address);
  const cause = url?.protocol === "about:" ? PAGES[url.pathname] : undefined;
  const code = url?.searchParams.get("e") ?? url?.pathname ?? "";
  return cause && { cause: code === "blockedByPolicy" ? "policy" : cause, code };
}
