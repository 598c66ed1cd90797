// Encodes a tab's screencast as VP9.

import type { RecordedFrame } from "../protocol.gen";
import { type FromEncoder, type Picture, type ToEncoder, VIDEO_CHANNEL } from "./channel";

/** A still page sends no pictures. Repeating the last keeps the video's length true, even after a crash. */
const REPEAT_MS = 1000;
const KEY_FRAME_MS = 5000;
const BITS_PER_SECOND = 1_000_000;

const videos = new Map<string, Video>();

class Video {
  private steps: Promise<void> = Promise.resolve();
  private canvas?: OffscreenCanvas;
  private encoder?: VideoEncoder;
  private repeat?: ReturnType<typeof setTimeout>;
  private time = 0;
  private keyTime = 0;
  private ended = false;

  constructor(private readonly emit: (frame: RecordedFrame, time: number) => void) {}

  show(picture: Picture): Promise<void> {
    return this.step(async () => {
      await this.draw(picture);
      await this.encode(picture.time, picture.time - this.keyTime > KEY_FRAME_MS);
    });
  }

  end(time: number): Promise<void> {
    this.ended = true;
    clearTimeout(this.repeat);
    return this.step(async () => {
      await this.encode(time, false);
      this.encoder?.close();
    });
  }

  private step(step: () => Promise<void>): Promise<void> {
    this.steps = this.steps.then(step).catch((error) => console.warn("video:", error));
    return this.steps;
  }

  /** The first picture sets the video's size, and later ones are fitted into it. */
  private async draw({ jpeg, ...size }: Picture): Promise<void> {
    const bitmap = jpeg ? await createImageBitmap(new Blob([Uint8Array.fromBase64(jpeg)])) : undefined;
    this.canvas ??= new OffscreenCanvas(even(size.width), even(size.height));
    const { width, height } = this.canvas;
    const context = this.canvas.getContext("2d", { alpha: false, willReadFrequently: true });
    context?.fillRect(0, 0, width, height);
    if (!bitmap) return;
    const scale = Math.min(width / bitmap.width, height / bitmap.height);
    context?.drawImage(bitmap, 0, 0, bitmap.width * scale, bitmap.height * scale);
    bitmap.close();
  }

  private async encode(time: number, key: boolean): Promise<void> {
    if (!this.canvas) return;
    // The browser closes an encoder that failed, or that it wants back.
    const keyFrame = key || this.encoder?.state !== "configured";
    if (this.encoder?.state !== "configured") this.encoder = this.newEncoder(this.canvas);
    this.time = Math.max(Math.round(time), this.time + 1);
    if (keyFrame) this.keyTime = this.time;
    clearTimeout(this.repeat);
    if (!this.ended) this.repeat = setTimeout(() => this.step(() => this.encode(Date.now(), false)), REPEAT_MS);
    const frame = new VideoFrame(this.canvas, { timestamp: this.time * 1000, duration: 100_000, alpha: "discard" });
    this.encoder.encode(frame, { keyFrame });
    frame.close();
    await this.encoder.flush();
  }

  private newEncoder({ width, height }: OffscreenCanvas): VideoEncoder {
    const encoder = new VideoEncoder({
      output: (chunk) => {
        const bytes = new Uint8Array(chunk.byteLength);
        chunk.copyTo(bytes);
        this.emit({ data: bytes.toBase64(), width, height, key: chunk.type === "key" }, chunk.timestamp / 1000);
      },
      error: (error) => console.warn("video:", error),
    });
    encoder.configure({ codec: "vp09.00.10.08", width, height, bitrate: BITS_PER_SECOND, latencyMode: "realtime" });
    return encoder;
  }
}

const even = (pixels: number): number => pixels + (pixels % 2);

export function serveEncoder(): void {
  const channel = new BroadcastChannel(VIDEO_CHANNEL);
  const post = (message: FromEncoder) => channel.postMessage(message);
  channel.onmessage = async ({ data }: MessageEvent<ToEncoder>) => {
    const { video } = data;
    const encoding = videos.get(video) ?? new Video((frame, time) => post({ video, frame, time }));
    if ("endedAt" in data) {
      videos.delete(video);
      await encoding.end(data.endedAt);
      post({ video, ended: true });
    } else {
      videos.set(video, encoding);
      await encoding.show(data.picture);
      post({ video, taken: true });
    }
  };
}

/** A worker that stopped has forgotten its videos, and would never end them. */
export function endVideos(): void {
  for (const video of videos.values()) void video.end(Date.now());
  videos.clear();
}
