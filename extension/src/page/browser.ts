// What the content script does in its browser's own way. browser.firefox.ts is its twin.

export const closedRootOf = (element: HTMLElement): ShadowRoot | null =>
  chrome.dom.openOrClosedShadowRoot(element) ?? null;

/** Whether the event is the user's or the driver's, and not one that the page made up. */
export const isInput = (event: Event): boolean => event.isTrusted;

/** How many such events of input the document has been sent. */
export const inputCount = (type: string): number => performance.eventCounts.get(type) ?? 0;

/** Files as the page can read them. */
export function transferOf(files: File[]): DataTransfer {
  const transfer = new DataTransfer();
  for (const file of files) transfer.items.add(file);
  return transfer;
}

/** The id of the frame that an element holds, where the browser tells that. */
export const toldFrameId = (_: Element): number | undefined => undefined;

export const mayHaveAutoHeight = (element: Element): boolean =>
  String(element.computedStyleMap().get("height")) === "auto";

/** The style that keeps a box's scroll bars out of a picture, where they would lie over what it shows. */
export const withoutOverlaidBars: Keyframe | undefined = undefined;

/** Whether an image map is measured from the corner of the image's border, and not of its picture. */
export const mapsFromBorder = true;

export const isHovered = (element: Element): boolean => element.matches(":hover");

/** Where a content script can be called while one of the page's is under way, this waits for that to end. */
export const pagesTurn = (): Promise<void> | undefined => undefined;

export const adoptedBy = (root: Document | ShadowRoot): CSSStyleSheet[] => root.adoptedStyleSheets;
