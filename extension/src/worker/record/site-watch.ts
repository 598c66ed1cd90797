// Whether a tab shows only allowed sites. Pictures and console lines do not say which frame they come from.

import { isShown } from "../driver/frames";
import { ignore } from "../time";

/** Pictures and lines of a page can arrive this long after it has gone. */
const LINGER_MS = 500;

export class SiteWatch {
  private deniedAt = 0;
  private last: Promise<unknown> = Promise.resolve();
  private next: Promise<boolean> | undefined;

  constructor(
    private readonly tabId: number,
    private readonly allowed: (url: string) => boolean,
  ) {}

  /** Catches a denied page that comes and goes between two looks. */
  notePage(url: string): void {
    if (!this.allowed(url)) this.deniedAt = Date.now();
  }

  /** Answers from a look that begins after the question. Questions in a burst share one. */
  isClear(): Promise<boolean> {
    this.next ??= this.last.then(async () => {
      this.next = undefined;
      const frames = await chrome.webNavigation.getAllFrames({ tabId: this.tabId }).catch(ignore);
      const shown = frames?.filter(isShown);
      if (shown?.some((frame) => !this.allowed(frame.url))) this.deniedAt = Date.now();
      return Date.now() - this.deniedAt > LINGER_MS;
    });
    this.last = this.next;
    return this.next;
  }
}
