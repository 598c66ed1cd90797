// The content script and the worker speak to the hook by cancelable events on the window.
// The hook can answer those only yes (it cancels the event) or no. It tells the worker of prompts through a binding.

export const HOOK_EVENT = "tabwire:hook";
export const HOOK_BINDING = "tabwireReport";

/** A number asks whether a timer of at most that many milliseconds is still awaited, and "fired" whether one just ran. */
export type HookMessage = "begin" | "end" | "remove" | "ping" | "fired" | number | Verdict;

/** The longest timer that is ever awaited. */
export const LONGEST_TIMER_MS = 3000;

/** A page that moves on within this time is said to be about to. */
export const MOVES_ON_MS = 30_000;

/** A timer this short is always waited for. */
export const DEBOUNCE_MS = 600;

/** The schemes that the browser loads or refuses by itself. Any other is an application's. */
export const BROWSERS_SCHEME =
  /^(https?|wss?|blob|data|about|javascript|file|filesystem|view-source|devtools|chrome.*):$/;

/** The key whose release tests whether input reaches the page. The hook keeps it from the page. */
export const PROBE_KEY = "Unidentified";

export type PromptKind =
  | "location"
  | "notifications"
  | "camera"
  | "microphone"
  | "clipboard"
  | "midi"
  | "screens"
  | "fonts"
  | "idle"
  | "storage"
  | "editing"
  | "device"
  | "capture"
  | "passkey"
  | "account"
  | "payment"
  | "share"
  | "print"
  | "app"
  | "openFile"
  | "saveFile"
  | "folder";

export interface PromptReport {
  id: number;
  kind: PromptKind;
  /** A prompt that is `held` is not shown, and waits for a verdict. The browser gave no prompt for a `refused` request. */
  state: "held" | "open" | "refused" | "closed";
  scheme?: string | undefined;
}

/** A timer that may take the page elsewhere within `ms`. Without that, it has fired or been cleared. */
export interface LeavingReport {
  timer: number;
  ms?: number;
  repeats?: boolean;
}

export type HookReport = PromptReport | LeavingReport | "probed";

/** The page can report too. */
export const isHookReport = (report: HookReport): boolean =>
  report === "probed" || "timer" in report || Number.isInteger(report.id);

/** To drop a prompt is to tell the page what it would hear if the user cancelled it. */
export interface Verdict {
  id: number;
  verdict: "show" | "drop";
}
