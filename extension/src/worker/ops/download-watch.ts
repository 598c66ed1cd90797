// Waits for the downloads that ops start, and says where they went.
import { quote } from "../../shared/text";
import { toolFor } from "../session";
import { siteAllowed } from "../sites";
import { downloadsBegun, sitesOf } from "../tab/downloads";
import type { Tab } from "../tab/tab";
import { sleep } from "../time";
import type { Work } from "../work";
import { waitUntil } from "./settle";

const START_MS = 5000;
const FINISH_MS = 20_000;

export class DownloadWatch {
  /** The files that the batch has downloaded. */
  readonly paths: string[] = [];
  /** Whether the current op has started a download. */
  seen = false;
  private started: number[] = [];
  private expectedUntil = 0;

  constructor(
    private readonly work: Work,
    private readonly note: (text: string) => void,
  ) {}

  /** Whether a download has started that is not yet told of. */
  get any(): boolean {
    return this.started.length > 0;
  }

  startOp(): void {
    this.seen = false;
  }

  expect(ms = START_MS): void {
    if (!this.seen) this.expectedUntil = Math.max(this.expectedUntil, Date.now() + ms);
  }

  /** Listens to a tab, and to those that it opens, until the returned functions are called. */
  listen(tab: Tab, isOpened: (other: Tab) => boolean): (() => void)[] {
    return [
      downloadsBegun.listen((item, from) => {
        if (from !== tab && !isOpened(from)) return;
        this.started.push(item.id);
        this.seen = true;
      }),
      tab.events.listen(({ type }) => type === "download" && this.expect()),
    ];
  }

  async awaitExpected(): Promise<void> {
    await waitUntil(this.work, this.expectedUntil, () => this.any);
    this.expectedUntil = 0;
  }

  async awaitStarted(): Promise<void> {
    const until = Date.now() + FINISH_MS;
    for (const id of this.started.splice(0)) this.note(this.outcomeOf(await this.ended(id, until)));
  }

  private async ended(id: number, until: number): Promise<chrome.downloads.DownloadItem | undefined> {
    for (let pause = 10; ; pause = Math.min(2 * pause, 200)) {
      const [item] = await chrome.downloads.search({ id });
      if (item?.state !== "in_progress" || Date.now() > until) return item;
      this.work.signal.throwIfAborted();
      await sleep(pause);
    }
  }

  private outcomeOf(item: chrome.downloads.DownloadItem | undefined): string {
    if (item && !sitesOf(item).every((site) => siteAllowed(this.work.call, site)))
      return "download from a denied site, whose name and path are withheld";
    if (item?.state === "in_progress")
      return `download not finished, or waiting for the user; ${toolFor("browser_logs")} with kind "downloads" will give its path`;
    if (item?.state !== "complete") return `download failed (${item?.error ?? "removed"})`;
    this.paths.push(item.filename);
    return `download: ${quote(item.filename)}`;
  }
}
