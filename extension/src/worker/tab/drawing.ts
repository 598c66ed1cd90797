// Keeps a driven tab drawn while it is out of sight, where it would get one frame a second.
// The tab in front is left alone, since being captured slows its input.
import { ignore } from "../time";
import type { Tab } from "./tab";

/** A screencast that is never acknowledged sends three frames, and has the tab drawn for as long as it runs. */
const TINY_SCREENCAST = { format: "jpeg", quality: 1, maxWidth: 16, maxHeight: 16 };

/** The tab that is surely on screen. Any other window may be hidden behind another program's. */
let frontTab: number | undefined;

export class Drawing {
  private screencast: "none" | "ours" | "recorder's" = "none";

  constructor(private readonly tab: Tab) {}

  /** Nothing waits for the answer: input goes the same way, and so comes after it. */
  keepUp(): void {
    if (!this.tab.attached || this.screencast !== "none" || this.tab.id === frontTab) return;
    this.screencast = "ours";
    this.tab.send("Page.startScreencast", TINY_SCREENCAST).catch(ignore);
  }

  /** A tab has one screencast, and the recorder's keeps it drawn as well. */
  yieldToRecorder(): void {
    this.screencast = "recorder's";
  }

  /** Call when the screencast has been stopped by another, or by the debugger's leaving. */
  noteStopped(): void {
    this.screencast = "none";
    this.keepUp();
  }
}

export function followFrontTab(tabs: () => Tab[]): void {
  let asked = 0;
  const findFront = async (): Promise<void> => {
    const turn = ++asked;
    frontTab = undefined;
    const { id: windowId, focused } = (await chrome.windows.getLastFocused().catch(ignore)) ?? {};
    const [active] = focused && windowId !== undefined ? await chrome.tabs.query({ active: true, windowId }) : [];
    if (turn !== asked) return;
    frontTab = active?.id;
    for (const tab of tabs()) tab.drawing.keepUp();
  };
  chrome.tabs.onActivated.addListener(findFront);
  chrome.windows.onFocusChanged.addListener(findFront);
  void findFront();
}
