// Holds back the text of each page that a driven tab loads, so that the hook is in its document before any script.
// Firefox makes the document as the headers come. A registered content script would run in the user's other tabs too.

import type { Response } from "../driver/events";
import { isAttachment, leadsOn, responseOf } from "./request-details";
import { tapBody } from "./stream-filter";

/** Should a document never be announced, its page is not kept waiting for ever. */
const LONGEST_HOLD_MS = 5000;
const MARKUP = /^\s*(text\/html|application\/xhtml\+xml)/i;

type Answer = chrome.webRequest.OnHeadersReceivedDetails;

function isPage(response: Response): boolean {
  const isEmpty = response.status === 204 || response.status === 205;
  return MARKUP.test(response.mimeType) && !leadsOn(response) && !isEmpty && !isAttachment(response);
}

export class HeldPages {
  private readonly held = new Set<{ frameId: number; release(): void }>();

  constructor(private readonly tabId: number) {}

  start(): void {
    const filter: chrome.webRequest.RequestFilter = {
      urls: ["<all_urls>"],
      types: ["main_frame", "sub_frame"],
      tabId: this.tabId,
    };
    chrome.webRequest.onHeadersReceived.addListener(this.hold, filter, ["blocking", "responseHeaders"]);
  }

  end(): void {
    chrome.webRequest.onHeadersReceived.removeListener(this.hold);
    for (const { release } of this.held) release();
  }

  /** What lets go of the pages that are now held for a frame. */
  releaserFor(frame: number): () => void {
    const pages = [...this.held].filter(({ frameId }) => frameId === frame);
    return () => {
      for (const { release } of pages) release();
    };
  }

  private readonly hold = (answer: Answer): undefined => {
    if (!isPage(responseOf(answer))) return;
    const { promise: released, resolve: release } = Promise.withResolvers<void>();
    const page = { frameId: answer.frameId, release };
    const timer = setTimeout(release, LONGEST_HOLD_MS);
    this.held.add(page);
    void released.then(() => {
      clearTimeout(timer);
      this.held.delete(page);
    });
    // An error with no content gets no document of its own to wait for.
    tapBody(answer.requestId, { heldUntil: released, onEnd: (whole, size) => (whole && size > 0) || release() });
  };
}
