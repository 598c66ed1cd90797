/** The hook tells the content script that `window.open` gave no window. The event's detail is the call's target. */
export const UNOPENED_EVENT = "tabwire:unopened";
