// Keeps a tab that is out of sight drawn while it is being driven. Undrawn, it gets one frame a second.
import { ignore } from "../time";
import type { Tab } from "./tab";

/** Calls that follow each other share one screencast, and a tab that nobody is calling on costs nothing. */
const LINGER_MS = 2000;
/** A screencast that is never acknowledged sends three frames, and has the tab drawn for as long as it runs. */
const TINY_SCREENCAST = { format: "jpeg", quality: 1, maxWidth: 16, maxHeight: 16 };

/** The tab that is surely on screen. Any other window may be hidden behind another program's. */
let frontTab: number | undefined;

export class Drawing {
  private screencast: "none" | "ours" | "recorder's" = "none";
  private lingering: number | undefined;

  constructor(private readonly tab: Tab) {}

  /** Nothing waits for the answer: input goes the same way, and so comes after it. */
  wake(): void {
    if (!this.tab.attached) return;
    clearTimeout(this.lingering);
    this.lingering = setTimeout(() => this.rest(), LINGER_MS);
    if (this.screencast !== "none" || this.tab.id === frontTab) return;
    this.screencast = "ours";
    this.tab.send("Page.startScreencast", TINY_SCREENCAST).catch(ignore);
  }

  private rest(): void {
    if (this.tab.busy || this.screencast !== "ours") return;
    this.screencast = "none";
    this.tab.send("Page.stopScreencast").catch(ignore);
  }

  /** A tab has one screencast, and the recorder's keeps it drawn as well. */
  yieldToRecorder(): void {
    this.screencast = "recorder's";
  }

  /** Call when the screencast has been stopped by another, or by the debugger's leaving. */
  noteStopped(): void {
    this.screencast = "none";
    if (this.tab.busy) this.wake();
  }
}

export function followFrontTab(tabs: () => Tab[]): void {
  let asked = 0;
  const findFront = async (): Promise<void> => {
    const turn = ++asked;
    frontTab = undefined;
    for (const tab of tabs()) if (tab.busy) tab.drawing.wake();
    const { id: windowId, focused } = await chrome.windows.getLastFocused();
    const [active] = focused && windowId !== undefined ? await chrome.tabs.query({ active: true, windowId }) : [];
    if (turn === asked) frontTab = active?.id;
  };
  const changed = () => void findFront().catch(ignore);
  chrome.tabs.onActivated.addListener(changed);
  chrome.windows.onFocusChanged.addListener(changed);
  changed();
}
