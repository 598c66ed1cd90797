type Frame = chrome.webNavigation.GetAllFrameResultDetails;

/** Whether a frame is of the page that shows, and not of one that is kept or prepared. Firefox lists no others. */
export const isShown = ({ documentLifecycle = "active" }: Partial<Frame>): boolean => documentLifecycle === "active";
