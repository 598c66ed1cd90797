// A tab's pictures, no faster than they are taken, and black while it shows a denied site.

import type { Picture } from "../../offscreen/channel";
import type { Frame } from "../driver/driver";
import { state } from "../state";
import type { Tab } from "../tab/tab";
import { ignore, sleep } from "../time";
import type { SiteWatch } from "./site-watch";

const FRAME_MS = 100;
const MAX_WIDTH = 1920;
const MAX_HEIGHT = 1200;
const DENIED_POLL_MS = 250;

export class Screencast {
  private running = false;
  private stopped = false;
  /** When the screencast was asked for, until its first picture takes that time. */
  private since: number | undefined = Date.now();
  private taking: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly tab: Tab,
    private readonly sites: SiteWatch,
    private readonly show: (picture: Picture) => Promise<void>,
  ) {}

  /** A new screencast always begins with a picture, however still the page. */
  async start(): Promise<void> {
    this.running = true;
    await this.tab.driver.pictures.film({ width: MAX_WIDTH, height: MAX_HEIGHT }, (frame) => {
      const time = Date.now();
      if (this.running) this.taking = this.taking.then(() => this.take(frame, time)).catch(ignore);
    });
  }

  /** Waits for the picture being taken, and for the one that the browser held back meanwhile. */
  async catchUp(): Promise<void> {
    if (!this.running) return;
    await this.taking;
    await (this.tab.driver.pictures.catchUp?.() ?? sleep(FRAME_MS));
    await this.taking;
  }

  async stop(): Promise<void> {
    this.stopped = true;
    this.running = false;
    this.tab.driver.pictures.stopFilming();
    await this.taking;
  }

  private async take(frame: Frame, arrived: number): Promise<void> {
    const { width, height } = state.session ?? frame;
    const scale = Math.min(1, MAX_WIDTH / width, MAX_HEIGHT / height);
    const size = { width: Math.round(width * scale), height: Math.round(height * scale) };
    const time = this.since ?? arrived;
    this.since = undefined;
    if (await this.sites.isClear()) {
      await Promise.all([this.show({ jpeg: frame.jpeg, time, ...size }), sleep(FRAME_MS)]);
      frame.next();
    } else {
      this.running = false;
      await this.show({ jpeg: "", time, ...size });
      void this.resumeWhenClear();
    }
  }

  private async resumeWhenClear(): Promise<void> {
    while (!this.stopped && !(await this.sites.isClear())) await sleep(DENIED_POLL_MS);
    if (!this.stopped) await this.start();
  }
}
