// What ops set off: dialogs, navigations, new tabs, downloads and changes to the page.
import type { Changes } from "../../page/watch/changes";
import type { Op } from "../../protocol.gen";
import { quote } from "../../shared/text";
import { toolFor } from "../session";
import { siteAllowed } from "../sites";
import { onDownload } from "../tab/downloads";
import { TOP } from "../tab/frames";
import { giveFocusBack, groupForRun, noteOpener } from "../tab/opening";
import { onTabOpened } from "../tab/registry";
import type { Tab } from "../tab/tab";
import { ignore, sleep } from "../time";
import { memoryOf } from "../view/refs";
import { NEW_TAB_PATIENCE_MS, type Work } from "../work";
import { PageWatch } from "./page-watch";
import { settle, waitUntil } from "./settle";

const DOWNLOAD_MS = 20_000;
const NEW_TAB_MS = 1500;
const MOST_DIALOGS = 10;

export const leavesPage = (op: Op | undefined): boolean => /^(navigate|back|forward|reload)$/.test(op?.op ?? "");

export class Effects {
  /** What the current op has to add to its line. */
  notes: string[] = [];
  readonly downloads: string[] = [];
  stillLoading = false;
  /** Set by what changes the page for certain: a navigation, a move to another tab. */
  changed = false;
  /** Whether the current op's "leave this page?" prompt was dismissed. */
  stayed = false;
  sawDownload = false;
  /** Set by an op that means to open the file chooser. */
  wantsChooser = false;
  private op: Op | undefined;
  private opened: Tab[] = [];
  private started: number[] = [];
  private expected = { tab: 0, download: 0 };
  private marks = { commits: 0, starts: 0, requests: 0 };
  /** Whether any op had a timer, a request or a pause that could explain a late change. */
  private hadAftermath = false;
  private interceptsChooser = false;
  private listening: { tab: Tab; stop: (() => void)[] } | undefined;

  readonly page: PageWatch;

  constructor(private readonly work: Work) {
    this.page = new PageWatch(work);
  }

  startOp(op: Op): void {
    this.op = op;
    this.notes = [];
    this.stayed = false;
    this.sawDownload = false;
    this.stillLoading = false;
    this.wantsChooser = false;
    this.hadAftermath ||= /^(wait|assert|dialog|eval|tool|handoff)$/.test(op.op);
  }

  expectTab(): void {
    this.expected.tab = Date.now() + NEW_TAB_MS;
  }

  expectDownload(): void {
    if (!this.sawDownload) this.expected.download = Date.now() + 5000;
  }

  private listen(): void {
    const { tab } = this.work;
    if (this.listening?.tab === tab) return;
    this.stopListening();
    const stop = [
      onTabOpened((opener, opened) => {
        if (opener !== tab.id) return;
        this.opened.push(opened);
        // Attaching at once gives the best chance to be there before its first dialog.
        this.answerDialogs(opened);
        opened.requests.begin();
        opened.attach(0).catch(ignore);
        giveFocusBack(opened.id).catch(ignore);
      }),
      onDownload((item, from) => {
        if (from !== tab && !this.opened.includes(from)) return;
        this.started.push(item.id);
        this.sawDownload = true;
      }),
      tab.listen((method) => {
        if (method === "Page.windowOpen") this.expectTab();
        if (method === "Page.downloadWillBegin") this.expectDownload();
        if (method === "Page.fileChooserOpened" && !this.wantsChooser)
          this.notes.push("this opens a file chooser, which was not shown; use the op upload on it");
      }),
    ];
    this.listening = { tab, stop };
  }

  /** The system's own file dialog would open in the user's face, where no op can answer it. */
  private interceptChooser(enabled: boolean): void {
    if (enabled !== this.interceptsChooser)
      this.listening?.tab.broadcast("Page.setInterceptFileChooserDialog", { enabled });
    this.interceptsChooser = enabled;
  }

  private answerDialogs(tab: Tab): void {
    const accept = this.op?.dialog === "accept";
    tab.dialogs.policy = {
      accept,
      text: this.op?.dialog_text,
      answered: (dialog, accepted) => {
        this.hadAftermath = true;
        this.stayed ||= dialog.type === "beforeunload" && !accepted;
        const hint = accepted || !tab.dialogs.mayAccept(dialog) ? "" : '; to accept it, repeat with dialog:"accept"';
        const outcome = accepted
          ? "accepted"
          : dialog.type === "beforeunload"
            ? "dismissed, so the navigation was cancelled"
            : "dismissed";
        if (this.notes.length < MOST_DIALOGS) this.notes.push(`${tab.dialogs.describe(dialog)} ${outcome}${hint}`);
      },
    };
  }

  /** Makes ready for input, without asking anything of a page that is about to be left. */
  arm(): void {
    const { tab } = this.work;
    this.listen();
    // Only input can open a chooser.
    if (!leavesPage(this.op)) this.interceptChooser(true);
    this.answerDialogs(tab);
    tab.requests.begin();
    tab.loading.navigated.clear();
    this.marks = { commits: tab.loading.commits, starts: tab.loading.starts, requests: tab.requests.awaitedCount };
  }

  async settle(timeoutMs?: number): Promise<void> {
    const { work } = this;
    for (let moves = 0; moves < 5; moves++) {
      const { tab } = work;
      const diverted = () => this.opened.length > 0 || this.started.length > 0 || this.stayed;
      const outcome = await settle(work, { frames: this.page.frames, marks: this.marks, diverted, timeoutMs });
      this.stillLoading = outcome.gaveUp;
      this.hadAftermath ||= outcome.waited || tab.requests.awaitedCount > this.marks.requests;
      if (tab.loading.commits > this.marks.commits) {
        this.changed = true;
        // A page that comes back from the history is the same document, but the agent has seen others since.
        memoryOf(work).table = undefined;
      }
      // The browser gives up a navigation a moment before it says that it was a download.
      if (tab.loading.aborted && tab.loading.starts > this.marks.starts && !this.stayed)
        this.expected.download ||= Date.now() + 300;
      await waitUntil(work, this.expected.tab, () => this.opened.length > 0);
      await waitUntil(work, this.expected.download, () => this.started.length > 0);
      this.expected = { tab: 0, download: 0 };
      const followed = await this.followOpened();
      await this.awaitDownloads();
      if (!followed && !(tab.closed && (await this.returnFrom(tab)))) return;
    }
  }

  private async followOpened(): Promise<boolean> {
    const { work } = this;
    const opener = work.tab;
    if (!this.opened.length) return false;
    // A tab that is opened only for a download closes again.
    const decided = (tab: Tab) => tab.closed || !tab.loading.pending.has(TOP) || this.started.length > 0;
    await waitUntil(work, Date.now() + 20_000, () => this.opened.every(decided));
    const aborted = (tab: Tab) => tab.loading.starts > 0 && !tab.loading.commits && !tab.loading.pending.has(TOP);
    if (this.opened.some(aborted)) await waitUntil(work, Date.now() + NEW_TAB_MS, () => this.started.length > 0);
    const all = this.opened.splice(0);
    const tabs = all.filter((tab) => !tab.closed && !(this.started.length && !tab.loading.commits));
    const last = tabs.at(-1);
    for (const tab of all) {
      if (tab !== last) tab.dialogs.policy = undefined;
      if (tab.closed && !this.started.length) this.notes.push(`new tab ${tab.id} opened and closed itself`);
    }
    for (const tab of tabs) {
      await Promise.all([noteOpener(tab.id, opener.id), groupForRun(work.call, tab.id)]);
      this.notes.push(`new tab ${tab.id}${tab === last ? ", now the target" : ""}`);
    }
    if (!last) return false;
    this.leaveTab();
    await work
      .enter(last.id, {}, NEW_TAB_PATIENCE_MS / 3)
      .catch((error) => (last.closed ? undefined : Promise.reject(error)));
    if (last.closed) return this.returnFrom(last);
    this.arm();
    this.marks = { commits: 0, starts: 0, requests: 0 };
    return true;
  }

  /** Goes back to the opener of a popup that has closed, if there is one. */
  async returnFrom(popup: Tab): Promise<boolean> {
    this.leaveTab();
    const returned = await this.work.returnToOpener(popup.id);
    if (!returned) return false;
    this.notes.push(returned);
    this.page.resume();
    this.arm();
    return true;
  }

  private leaveTab(): void {
    this.page.leave();
    this.stopListening();
    this.changed = true;
  }

  private async awaitDownloads(): Promise<void> {
    const until = Date.now() + DOWNLOAD_MS;
    for (const id of this.started.splice(0)) {
      let item: chrome.downloads.DownloadItem | undefined;
      for (let pause = 10; ; pause = Math.min(2 * pause, 200)) {
        [item] = await chrome.downloads.search({ id });
        if (item?.state !== "in_progress" || Date.now() > until) break;
        this.work.signal.throwIfAborted();
        await sleep(pause);
      }
      if (item && ![item.finalUrl, item.referrer].every((site) => siteAllowed(this.work.call, site))) {
        this.notes.push("download from a denied site, whose name and path are withheld");
        continue;
      }
      if (item?.state === "complete") {
        this.downloads.push(item.filename);
        this.notes.push(`download: ${quote(item.filename)}`);
      } else if (item?.state === "in_progress")
        this.notes.push(
          `download not finished, or waiting for the user; ${toolFor("logs")} with kind "downloads" will give its path`,
        );
      else this.notes.push(`download failed (${item?.error ?? "removed"})`);
    }
  }

  /** Ends the op: later dialogs and requests are the page's own. */
  endOp(): void {
    const tab = this.listening?.tab;
    if (!tab) return;
    tab.dialogs.policy = undefined;
    tab.requests.end();
  }

  stopListening(): void {
    this.endOp();
    for (const stop of this.listening?.stop ?? []) stop();
    this.interceptChooser(false);
    this.listening = undefined;
    for (const tab of this.opened) tab.dialogs.policy = undefined;
  }

  /** Ends the watch, and says what changed. `wantsText` is false when the whole page is new anyway. */
  async report(wantsText: boolean): Promise<Changes> {
    const changes = await this.page.report(wantsText, !this.hadAftermath && !this.changed);
    return { ...changes, changed: this.changed || changes.changed };
  }
}
