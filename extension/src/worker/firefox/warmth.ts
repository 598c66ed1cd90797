// Keeps a background tab drawn while a call is at work in it, as Firefox does for a tab that the mouse is over.
// Without that it gets scroll events, its observers' calls and the steps of its transitions once a second.
import type { DrivenTab } from "../driver/driver";
import { ignore } from "../time";

/** A tab cools after two seconds, and only then can it be warmed again. */
const EVERY_MS = 50;

export class Warmth {
  private timer: number | undefined;

  constructor(private readonly tab: DrivenTab) {}

  keepUp(): void {
    const { tab } = this;
    const { warmup } = chrome.tabs as unknown as { warmup(id: number): Promise<void> };
    const warm = () => tab.busy && warmup(tab.id).catch(ignore);
    this.timer ??= setInterval(warm, EVERY_MS);
    void warm();
  }

  end(): void {
    clearInterval(this.timer);
    this.timer = undefined;
  }
}
