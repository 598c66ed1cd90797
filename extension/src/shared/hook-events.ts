// The content script speaks to the timer hook by cancelable events on the window.
// The hook can answer only yes (it cancels the event) or no.

export const HOOK_EVENT = "tabwire:hook";

/** A number asks whether a timer of at most that many milliseconds is still awaited. */
export type HookMessage = "begin" | "end" | "remove" | number;

/** The longest timer that is ever awaited. */
export const LONGEST_TIMER_MS = 3000;

/** A timer this short is always waited for. */
export const DEBOUNCE_MS = 600;
