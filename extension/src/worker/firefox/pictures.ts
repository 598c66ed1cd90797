// A tab's pictures. Firefox draws one on request, even of a tab out of sight, but does not tell when a page has changed.

import type { DrivenTab, Frame, Pictures } from "../driver/driver";
import { FILM_QUALITY } from "../driver/driver";
import { lacking } from "../lacking";
import { isPaused, pausedFailure } from "../state";
import { ignore, within } from "../time";

/** How soon a page is looked at again, after each picture in a row that showed nothing new. */
const STILL_MS = [100, 100, 100, 200, 200, 300];

interface Capture {
  format: "png" | "jpeg";
  quality?: number;
  scale?: number;
}

type CapturingTabs = { captureTab(tab: number, how: Capture): Promise<string> };

async function capture(tab: DrivenTab, how: Capture): Promise<string> {
  const url = await tab.bounded((chrome.tabs as unknown as CapturingTabs).captureTab(tab.id, how));
  return url.slice(url.indexOf(",") + 1);
}

class Film {
  private stopped = false;
  private last = "";
  private hurry = Promise.withResolvers<void>();
  /** Resolves when the next look is over. */
  private looked = Promise.withResolvers<void>();

  constructor(
    private readonly tab: DrivenTab,
    private readonly most: { width: number; height: number },
    private readonly show: (frame: Frame) => void,
  ) {}

  async run(): Promise<void> {
    for (let still = 0; !this.stopped; ) {
      const { looked } = this;
      [this.looked, this.hurry] = [Promise.withResolvers(), Promise.withResolvers()];
      // A page that is between documents cannot be drawn.
      const frame = isPaused() ? undefined : await this.look().catch(ignore);
      const taken = Promise.withResolvers<void>();
      if (frame && !this.stopped) this.show({ ...frame, next: taken.resolve });
      looked.resolve();
      still = frame ? 0 : Math.min(still + 1, STILL_MS.length);
      if (frame) await Promise.race([taken.promise, this.hurry.promise]);
      else await within(STILL_MS[still - 1] as number, this.hurry.promise, ignore);
    }
    this.looked.resolve();
  }

  private async look(): Promise<Omit<Frame, "next"> | undefined> {
    const { width = 1, height = 1 } = await chrome.tabs.get(this.tab.id);
    const scale = Math.min(1, this.most.width / width, this.most.height / height);
    const jpeg = await capture(this.tab, { format: "jpeg", quality: FILM_QUALITY, scale });
    if (jpeg === this.last) return undefined;
    this.last = jpeg;
    return { jpeg, width, height };
  }

  lookNow(): Promise<void> {
    this.hurry.resolve();
    return this.looked.promise;
  }

  stop(): void {
    this.stopped = true;
    this.hurry.resolve();
  }
}

export class Capturing implements Pictures {
  private filming: Film | undefined;

  constructor(private readonly tab: DrivenTab) {}

  async take(quality?: number): Promise<string> {
    if (isPaused()) throw pausedFailure();
    return capture(this.tab, quality ? { format: "jpeg", quality } : { format: "png" });
  }

  /** Firefox saves a PDF only of the tab in front, and through its file picker. */
  print(): Promise<never> {
    return Promise.reject(lacking("pdf"));
  }

  async film(most: { width: number; height: number }, show: (frame: Frame) => void): Promise<void> {
    this.stopFilming();
    this.filming = new Film(this.tab, most, show);
    const begun = this.filming.lookNow();
    void this.filming.run();
    await begun;
  }

  async catchUp(): Promise<void> {
    await this.filming?.lookNow();
  }

  stopFilming(): void {
    this.filming?.stop();
    this.filming = undefined;
  }

  glance(): Promise<string> {
    return capture(this.tab, { format: "jpeg", quality: FILM_QUALITY });
  }
}
