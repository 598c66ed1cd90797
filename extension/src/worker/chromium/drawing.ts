// A tab's pictures. A screencast also keeps a driven tab drawn while it is out of sight, where it would get one frame
// a second. The tab in front is left alone, since being captured slows its input.

import type { Frame, Pictures } from "../driver/driver";
import { FILM_QUALITY } from "../driver/driver";
import { ignore } from "../time";
import type { Debugger } from "./debugger";

/** A screencast that is never acknowledged sends three frames, and has the tab drawn for as long as it runs. */
const TINY_SCREENCAST = { format: "jpeg", quality: 1, maxWidth: 16, maxHeight: 16 };

const PIECE_BYTES = 2 << 20;

/** The tab that is surely on screen. Any other window may be hidden behind another program's. */
let frontTab: number | undefined;

export class Drawing implements Pictures {
  private keeping = false;
  private stopShowing: (() => void) | undefined;

  constructor(private readonly cdp: Debugger) {}

  /** Nothing waits for the answer: input goes the same way, and so comes after it. */
  keepUp(): void {
    if (!this.cdp.attached || this.keeping || this.cdp.tab.id === frontTab) return;
    this.keeping = true;
    this.cdp.send("Page.startScreencast", TINY_SCREENCAST).catch(ignore);
  }

  async take(quality?: number): Promise<string> {
    const params = { ...(quality ? { format: "jpeg", quality } : { format: "png" }), optimizeForSpeed: true };
    return (await this.cdp.send("Page.captureScreenshot", params)).data;
  }

  async print(write: (piece: Uint8Array) => Promise<void>, ms: number): Promise<void> {
    const { cdp } = this;
    const params = { printBackground: true, preferCSSPageSize: true, transferMode: "ReturnAsStream" };
    const { stream: handle } = await cdp.send("Page.printToPDF", params, undefined, ms);
    try {
      for (let ended = false; !ended; ) {
        const { data, base64Encoded, eof } = await cdp.send("IO.read", { handle, size: PIECE_BYTES });
        await write(base64Encoded ? Uint8Array.fromBase64(data) : new TextEncoder().encode(data));
        ended = eof;
      }
    } finally {
      cdp.command("IO.close", { handle }).catch(ignore);
    }
  }

  /** A tab has one screencast, and this one keeps it drawn as well. */
  async film(most: { width: number; height: number }, show: (frame: Frame) => void): Promise<unknown> {
    const { cdp } = this;
    this.clear();
    this.keeping = true;
    let running = false;
    const stop = cdp.events.listen(({ method, params }) => {
      if (method !== "Page.screencastFrame" || !running) return;
      const { data, metadata, sessionId } = params;
      // A session's film must go on after a pause.
      const next = () => void cdp.command("Page.screencastFrameAck", { sessionId }).catch(ignore);
      show({ jpeg: data, width: metadata.deviceWidth, height: metadata.deviceHeight, next });
    });
    this.stopShowing = stop;
    await cdp.send("Page.stopScreencast").catch(ignore);
    running = this.stopShowing === stop;
    const options = { format: "jpeg", quality: FILM_QUALITY, maxWidth: most.width, maxHeight: most.height };
    return (
      running &&
      cdp.send("Page.startScreencast", { ...options, maxFramesInFlight: 1, sendLastFrame: true }).catch(ignore)
    );
  }

  stopFilming(): void {
    this.clear();
    // Sent back to back, so that they cannot overtake the screencast of a run that takes the tab next.
    if (this.cdp.attached) this.cdp.send("Page.stopScreencast").catch(ignore);
    this.keepUp();
  }

  async glance(): Promise<string> {
    const params = { format: "jpeg", quality: FILM_QUALITY, optimizeForSpeed: true };
    return (await this.cdp.tab.bounded(this.cdp.command("Page.captureScreenshot", params))).data;
  }

  clear(): void {
    this.stopShowing?.();
    this.stopShowing = undefined;
    this.keeping = false;
  }
}

export function followFrontTab(drawings: () => Drawing[]): void {
  let asked = 0;
  const findFront = async (): Promise<void> => {
    const turn = ++asked;
    frontTab = undefined;
    const { id: windowId, focused } = (await chrome.windows.getLastFocused().catch(ignore)) ?? {};
    const [active] = focused && windowId !== undefined ? await chrome.tabs.query({ active: true, windowId }) : [];
    if (turn !== asked) return;
    frontTab = active?.id;
    for (const drawing of drawings()) drawing.keepUp();
  };
  chrome.tabs.onActivated.addListener(findFront);
  chrome.windows.onFocusChanged.addListener(findFront);
  void findFront();
}
