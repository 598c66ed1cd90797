/** The id of the frame that an element holds, which is negative if it has no document. */
export const idOfFrame = (holder: Element): number =>
  (chrome.runtime as unknown as { getFrameId(holder: Element): number }).getFrameId(holder);
