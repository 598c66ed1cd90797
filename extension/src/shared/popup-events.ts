/** The hook tells the content script that `window.open` gave no window. The event's detail is the call's target. */
export const UNOPENED_EVENT = "tabwire:unopened";

/** A script has opened a window, which Firefox may tell of only after the op has settled. */
export const OPENED_EVENT = "tabwire:opened";
