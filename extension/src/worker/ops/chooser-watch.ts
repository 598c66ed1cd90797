// Keeps the system's file dialog shut while ops run: it would open in the user's face, where no op can answer it.
import type { Tab } from "../tab/tab";

export class ChooserWatch {
  /** Set by an op that means to open the file chooser. */
  wanted = false;
  private held: { tab: Tab; stop: () => void } | undefined;

  constructor(private readonly note: (text: string) => void) {}

  startOp(): void {
    this.wanted = false;
  }

  intercept(tab: Tab): void {
    if (this.held?.tab === tab) return;
    this.release();
    tab.broadcast("Page.setInterceptFileChooserDialog", { enabled: true });
    const stop = tab.listen((method) => {
      if (method === "Page.fileChooserOpened" && !this.wanted)
        this.note("this opens a file chooser, which was not shown; use the op upload on it");
    });
    this.held = { tab, stop };
  }

  release(): void {
    this.held?.stop();
    this.held?.tab.broadcast("Page.setInterceptFileChooserDialog", { enabled: false });
    this.held = undefined;
  }
}
