// A tab's pictures, no faster than they are taken, and black while it shows a denied site.

import type { Protocol } from "devtools-protocol";
import type { Picture } from "../../offscreen/channel";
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
    this.tab.drawing.yieldToRecorder();
    this.running = false;
    await this.tab.send("Page.stopScreencast").catch(ignore);
    if (this.stopped) return;
    this.running = true;
    const options = { format: "jpeg", quality: 70, maxWidth: MAX_WIDTH, maxHeight: MAX_HEIGHT };
    await this.tab
      .send("Page.startScreencast", { ...options, maxFramesInFlight: 1, sendLastFrame: true })
      .catch(ignore);
  }

  event(method: string, params: unknown): void {
    if (method !== "Page.screencastFrame" || !this.running) return;
    const time = Date.now();
    this.taking = this.taking.then(() => this.take(params as Protocol.Page.ScreencastFrameEvent, time)).catch(ignore);
  }

  /** Waits for the picture being taken, and for the one that the browser held back meanwhile. */
  async catchUp(): Promise<void> {
    if (!this.running) return;
    await this.taking;
    await sleep(FRAME_MS);
    await this.taking;
  }

  async stop(): Promise<void> {
    this.stopped = true;
    this.running = false;
    if (this.tab.attached) {
      // Sent back to back, so that they cannot overtake the screencast of a run that takes the tab next.
      this.tab.send("Page.stopScreencast").catch(ignore);
      this.tab.drawing.noteStopped();
    }
    await this.taking;
  }

  private async take(
    { data, metadata, sessionId }: Protocol.Page.ScreencastFrameEvent,
    arrived: number,
  ): Promise<void> {
    const { width, height } = state.session ?? { width: metadata.deviceWidth, height: metadata.deviceHeight };
    const scale = Math.min(1, MAX_WIDTH / width, MAX_HEIGHT / height);
    const size = { width: Math.round(width * scale), height: Math.round(height * scale) };
    const time = this.since ?? arrived;
    this.since = undefined;
    if (await this.sites.isClear()) {
      await Promise.all([this.show({ jpeg: data, time, ...size }), sleep(FRAME_MS)]);
      this.tab.send("Page.screencastFrameAck", { sessionId }).catch(ignore);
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
