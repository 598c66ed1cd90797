// What a browser may be unable to do. A refusal names the capability.

export type Capability =
  | "emulate"
  | "mock"
  | "resend"
  | "pdf"
  | "gesture"
  | "css_hover"
  | "keys"
  | "open_dialog"
  | "strict_eval"
  | "page_tools";

interface Lack {
  /** Follows "Firefox cannot". */
  cannot: string;
  /** The way forward. */
  instead: string;
}

export interface Traits {
  product(): { brand: string; product: string };
  /** Whether it is a headless session's. This is known before the service says so. */
  readonly isSession: boolean;
  /** Whether clicks and keys are made up in the page, which can tell them from a person's. */
  readonly imitatesInput: boolean;
  /** Whether a reload takes a package that has been replaced, which until then new pages would get their scripts from. */
  readonly rereadsPackage: boolean;
  /** Whether it tells of a `meta` refresh unasked, as the page is parsed. */
  readonly tellsRefresh: boolean;
  readonly lacks: Partial<Record<Capability, Lack>>;
}
