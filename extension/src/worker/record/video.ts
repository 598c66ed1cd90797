// One stretch of a tab's video, which the offscreen document encodes.

import { type FromEncoder, type Picture, type ToEncoder, VIDEO_CHANNEL } from "../../offscreen/channel";
import type { RecordedFrame } from "../../protocol.gen";
import { ignore, within } from "../time";

const ENCODER_MS = 5000;

export class Video {
  private readonly id = crypto.randomUUID();
  private readonly channel = new BroadcastChannel(VIDEO_CHANNEL);
  private taken = Promise.withResolvers<void>();
  private readonly ended = Promise.withResolvers<void>();

  constructor(report: (frame: RecordedFrame, time: number) => void) {
    this.channel.onmessage = ({ data }: MessageEvent<FromEncoder | ToEncoder>) => {
      if (data.video !== this.id) return;
      if ("frame" in data) report(data.frame, data.time);
      else ("taken" in data ? this.taken : this.ended).resolve();
    };
  }

  /** Returns once the picture is encoded, so that a slow machine gets fewer frames and no backlog. */
  show(picture: Picture): Promise<void> {
    this.taken = Promise.withResolvers();
    this.channel.postMessage({ video: this.id, picture } satisfies ToEncoder);
    return within(ENCODER_MS, this.taken.promise, ignore);
  }

  async end(): Promise<void> {
    this.channel.postMessage({ video: this.id, endedAt: Date.now() } satisfies ToEncoder);
    await within(ENCODER_MS, this.ended.promise, ignore);
    this.channel.close();
  }
}
