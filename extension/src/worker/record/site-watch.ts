// Whether a tab shows only allowed sites. Pictures and console lines do not say which frame they come from.

import { isShown } from "../driver/frames";
import { ignore } from "../time";

/** Pictures and lines of a page can arrive this long after it has gone. */
const LINGER_MS = 500;

export class SiteWatch {
  private denied = false;
  /** The first look that no longer found a denied site, which may have stayed until just then. */
  private goneAt = 0;
  private last: Promise<unknown> = Promise.resolve();
  private next: Promise<boolean> | undefined;

  constructor(
    private readonly tabId: number,
    private readonly allowed: (url: string) => boolean,
  ) {}

  /** Catches a denied page that comes and goes between two looks. */
  notePage(url: string): void {
    if (!this.allowed(url)) this.denied = true;
  }

  /** Answers from a look that begins after the question. Questions in a burst share one. */
  isClear(): Promise<boolean> {
    this.next ??= this.last.then(async () => {
      this.next = undefined;
      const frames = await chrome.webNavigation.getAllFrames({ tabId: this.tabId }).catch(ignore);
      if (this.denied) this.goneAt = Date.now();
      this.denied = frames?.some((frame) => isShown(frame) && !this.allowed(frame.url)) ?? this.denied;
      return !this.denied && Date.now() - this.goneAt > LINGER_MS;
    });
    this.last = this.next;
    return this.next;
  }
}
