// What a driver tells of its tab, decoded once for all who listen.
import type { RecordedConsole } from "../../protocol.gen";
import type { HookMessage, LeavingReport, PromptReport } from "../../shared/hook-events";
import type { Original } from "../../shared/source-map";
import type { CodePlace } from "../../shared/stack";

/** The kinds of request that a page's looks depend on. */
export const ASSETS = new Set(["stylesheet", "image", "font"]);
/** The link also carries the calls, which a larger body would hold up. */
export const MAX_BODY = 8 << 20;

/** The sites behind a document: its address and origin, and those of every document around it. More may be learnt later. */
export interface Source {
  readonly sites: string[];
}

/** A document that the hook runs in. */
export interface Hooked {
  readonly alive: boolean;
  readonly top: boolean;
  readonly source: Source;
  tell(message: HookMessage, asGesture?: boolean): Promise<unknown>;
}

export interface Dialog {
  type: "alert" | "confirm" | "prompt" | "beforeunload";
  message: string;
  /** The sites behind the frame that opened it. */
  sites: string[];
  defaultPrompt?: string | undefined;
}

export interface Response {
  url: string;
  status: number;
  statusText: string;
  headers: Record<string, string>;
  mimeType: string;
  /** How many milliseconds each step took until the headers came, in their order. */
  phases?: Record<string, number> | undefined;
  servedBy?: "cache" | "service worker" | undefined;
}

/** One hop of a request. Each event about it carries the same object. */
export interface Request {
  method: string;
  url: string;
  /** Such as `document`, `fetch`, `image` or `websocket`. */
  kind: string;
  /** The load of a document that it belongs to. A worker's requests have none. */
  load: string;
  documentUrl: string;
  source: Source;
  /** Whether it is the top document itself. */
  page: boolean;
  /** Whether it is the driver's own. */
  ours?: boolean;
  /** Small enough to keep, and filled in as the request goes on. */
  outcome: {
    status?: number;
    failure?: string;
    reason?: string | undefined;
    cancelled?: boolean | undefined;
    mocked?: true;
  };
}

export interface Body {
  body: string;
  base64Encoded: boolean;
}

export interface RequestStarted {
  type: "request";
  request: Request;
  /** The hop that led here. */
  redirect?: { from: Request; response: Response; ms: number | undefined } | undefined;
  time: number;
  headers?: Record<string, string>;
  /** The body, if it is short. `fullPostData` fetches one that is not. */
  postData?: string | undefined;
  fullPostData?: (() => Promise<string | undefined>) | undefined;
  /** Stands for the way through the page's code that asked for it. */
  caller?: string | undefined;
  /** The headers as they went over the network, cookies and all, as far as they are known. */
  wire?: () => { sent?: Record<string, string> | undefined; received?: Record<string, string> | undefined };
  /** Fetches the answer's body, while the browser has it. */
  body?: () => Promise<Body | undefined>;
}

/** Text, or an object written like JSON. */
export type Logged = string | { json: string };

/** Longer lines are left out whole, since a cut could leave half a password that masking would miss. */
const MAX_LINE = 100_000;
export const MAX_VALUE = 20_000;

export function lineOf(level: string, parts: Logged[], place: Omit<CodePlace, "name"> | undefined): RecordedConsole {
  const whole = parts.map((part) => (typeof part === "string" ? part : part.json)).join("");
  const text = whole.length > MAX_LINE ? `(${whole.length} characters left out)` : whole;
  return { level, text, url: place?.url, line: place?.line, column: place?.column };
}

/** What a console line is made of. */
export interface Message {
  uncaught: boolean;
  /** With the first few members of each object. */
  brief: Logged[];
  /** With objects three deep, if the page still has them. */
  whole(): Promise<Logged[]>;
  stack: CodePlace[];
  /** A place in the source that its script was made from. Only an `allowed` address is asked for a map. */
  original(place: CodePlace, allowed: (url: string) => boolean): Promise<Original | undefined>;
}

export interface RequestEnded {
  type: "requestEnded";
  request: Request;
  /** Set when its frame has gone, so that its end will never be known. */
  lost?: boolean;
  ms?: number | undefined;
  size?: number;
  body?: () => Promise<Body | undefined>;
}

export interface HeldChallenge {
  /** Gives the request the password that is on offer. */
  answer(): void;
  cancel(): void;
  /** Lets the browser ask the user. */
  show(): void;
}

export type DriverEvent =
  | RequestStarted
  | { type: "response"; request: Request; response: Response }
  | RequestEnded
  /** A frame sets out for an address, or is redirected to it. */
  | { type: "headingFor"; url: string; source: Source }
  | { type: "committed"; url: string; top: boolean; load: string }
  /** A request waits for HTTP sign-in. Not every driver can tell, and SignIn then finds out for itself. */
  | { type: "challenged"; request: Request; realm: string; held: HeldChallenge }
  | { type: "pageLoaded" }
  | { type: "refreshOrdered"; url: string; ms: number }
  /** `replayed` marks a line from before the driver attached. */
  | {
      type: "console";
      line: RecordedConsole;
      message: Message;
      site: string;
      source: Source | undefined;
      replayed: boolean;
    }
  | { type: "dialogOpened"; dialog: Dialog }
  /** Where a dialog cannot be answered once it is open, the page has been given the answers beforehand. */
  | { type: "dialogAnswered"; dialog: Dialog; accepted: boolean }
  | { type: "dialogClosed" }
  | { type: "download"; url: string }
  | { type: "windowOpening" }
  /** The driver has opened a tab in the page's stead. */
  | { type: "opened"; tab: number; url: string }
  /** `hold` gives the file input's handle, if it is in that document. A script's picker has no input. */
  | { type: "chooser"; hold: ((document: string) => Promise<string | undefined>) | undefined }
  | { type: "prompt"; report: PromptReport; from: Hooked }
  | { type: "leavingTimer"; report: LeavingReport; from: Hooked }
  | { type: "crashed" }
  | { type: "attached" }
  /** A navigation to an application ends the attachment, often before its address is told. */
  | { type: "detached"; whileNavigating: boolean };

export const hookEvent = (report: PromptReport | LeavingReport, from: Hooked): DriverEvent =>
  "timer" in report ? { type: "leavingTimer", report, from } : { type: "prompt", report, from };
