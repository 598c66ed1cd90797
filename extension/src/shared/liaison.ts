// In Firefox a small content script, the liaison, stands between a document's hook and the worker.
import type { HookMessage } from "./hook-events";

export const LIAISON_PORT = "liaison";
/** The hook is about to put the page's functions back, so whatever was put over its own must come off first. */
export const UNHOOKING_EVENT = "tabwire:unhooking";

/** How the op at work answers a document's dialogs. */
export interface Answers {
  accept: boolean;
  /** The answer to "leave this page?", which even a denied site may be given. */
  leave: boolean;
  text: string | undefined;
}

/** Where an op takes the tab: to an address, or that many steps through its history. With neither, the document surely goes. */
export interface Heading {
  url?: string | undefined;
  steps?: number | undefined;
}

export interface DialogReport {
  dialog: "alert" | "confirm" | "prompt" | "beforeunload";
  message: string;
  /** One that is `open` is the browser's own, until it is `closed`. */
  state: "accepted" | "dismissed" | "open" | "closed";
}

export interface ConsoleReport {
  level: string;
  /** Text, or an object written like JSON. */
  parts: (string | { json: string })[];
  uncaught: boolean;
  /** As Firefox writes it. */
  stack: string;
}

export type FirefoxReport = DialogReport | ConsoleReport;

export type ToLiaison =
  "tick" | { answers: Answers | undefined } | { id: number; hook?: HookMessage; heading?: Heading };

export type FromLiaison =
  | { sites: string[] }
  | "awake"
  | "touched"
  | { tickIn: number }
  | { reports: string[] }
  | { done: number; stays?: boolean };

/** The browser's own, though pages give these names to variables of theirs. */
export interface Natives {
  navigation: Navigation;
  scheduler: typeof scheduler;
  Event: typeof Event;
  CustomEvent: typeof CustomEvent;
  Node: typeof Node;
}

/** What the hook may call. Times are those of `performance.now`. */
export interface ForHook {
  /** Gives the means to install the hook, now and each time that the tab is driven again. */
  offer(install: () => void, objectsToLeaving: (heading: string) => boolean): void;
  isDriven(): boolean;
  native<Name extends keyof Natives>(name: Name): Natives[Name];
  /** Tells of input, after which the document may ask "leave this page?". */
  touched(): void;
  report(json: string): void;
  at(time: number, run: () => void): void;
  /** Tells when a script of the page begins and ceases to wait within a call. */
  standStill(begins: boolean): void;
  /** `Answers` as JSON, while an op is at work. */
  answers(): string | undefined;
  listened(target: EventTarget, type: string, listener: object, capture: boolean, added: boolean): void;
}

/** What the other content script may call. */
export interface Liaison {
  connect(): void;
  at(time: number, run: () => void): void;
  /** Set while a script of the page waits within a call, and settles after it. */
  standstill(): Promise<void> | undefined;
  /** The page's listeners on a node or window, by type, as far as the hook saw them added. */
  listenersOf(target: EventTarget): ReadonlyMap<string, readonly { listener: object }[]> | undefined;
  /** The types that were ever listened for, unless the hook was absent while the page's scripts ran. */
  everListenedFor(): ReadonlySet<string> | undefined;
}

export const scope = globalThis as { tabwireLiaison?: Liaison };

/** A page can put an element under this name, but not a function. */
export const liaison = (): Liaison | undefined =>
  typeof scope.tabwireLiaison?.connect === "function" ? scope.tabwireLiaison : undefined;
