// What the content script does in its browser's own way. browser.firefox.ts is its twin.

export const closedRootOf = (element: HTMLElement): ShadowRoot | null =>
  chrome.dom.openOrClosedShadowRoot(element) ?? null;

/** Whether the event is the user's or the driver's, and not one that the page made up. */
export const isInput = (event: Event): boolean => event.isTrusted;
