// What a browser tells of a frame's navigations, and why one failed.

/** `aborted` leaves the old page in place: a download, an empty answer, a refusal to leave. The rest show an error page. */
export type LoadCause =
  | "aborted"
  | "dns"
  | "refused"
  | "timedOut"
  | "noAnswer"
  | "cut"
  | "unreachable"
  | "offline"
  | "proxy"
  | "redirectLoop"
  | "badRedirect"
  | "unsafePort"
  | "clientCertificate"
  | "noTls"
  | "httpsOnly"
  | "policy"
  | "blocked"
  | "formNotKept"
  | "signIn"
  | "emptyError"
  | "malformed"
  | "untrustedCertificate"
  | "expiredCertificate"
  | "misnamedCertificate"
  | "revokedCertificate"
  | "badCertificate"
  /** A warning of which no more is known. */
  | "warning"
  | "unknown";

export interface LoadError {
  cause: LoadCause;
  /** The browser's own name for it. */
  code: string;
}

export const isOfCertificate = ({ cause }: LoadError): boolean =>
  cause.endsWith("Certificate") && cause !== "clientCertificate";

/** Whether the page that tells of it lets a person go on all the same. */
export const isWarning = (error: LoadError): boolean =>
  isOfCertificate(error) || error.cause === "warning" || error.cause === "httpsOnly";

export type Move = { frame: number; url: string } & (
  | { type: "started" | "committed" | "stayed" }
  | { type: "failed"; error: LoadError }
);
