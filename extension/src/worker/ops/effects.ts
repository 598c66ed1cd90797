// What ops set off: dialogs, navigations, new tabs, downloads and changes to the page.
import type { Changes } from "../../page/watch/changes";
import type { Op } from "../../protocol.gen";
import { quote } from "../../shared/text";
import { toolFor } from "../session";
import { siteAllowed } from "../sites";
import { onDownload } from "../tab/downloads";
import { skipFrame, TOP } from "../tab/frames";
import { giveFocusBack, groupForRun, noteOpener } from "../tab/opening";
import { onTabOpened } from "../tab/registry";
import type { Tab } from "../tab/tab";
import { ignore, sleep } from "../time";
import { memoryOf } from "../view/refs";
import { NEW_TAB_PATIENCE_MS, type Work } from "../work";
import { settle, waitUntil } from "./settle";

const DOWNLOAD_MS = 20_000;
const NEW_TAB_MS = 1500;
const MOST_DIALOGS = 10;
/** How long it may be taken on trust that the page is as it was seen. An op can wait seconds for its element. */
const AS_SEEN_MS = 50;

/** What a tab showed before its popup was followed, so that what the popup did to it can be told. */
const textsWhenLeft = new WeakMap<Tab, string[]>();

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
  private watched = new Map<number, { document: string; texts: string[] }>();
  private opened: Tab[] = [];
  private started: number[] = [];
  private expected = { tab: 0, download: 0 };
  private marks = { commits: 0, starts: 0, requests: 0 };
  /** Whether any op had a timer, a request or a pause that could explain a late change. */
  private hadAftermath = false;
  /** Whether the batch found the page drawn as the agent last saw it. */
  private asSeen: { answer: Promise<boolean>; until: number } | undefined;
  private interceptsChooser = false;
  private listening: { tab: Tab; stop: (() => void)[] } | undefined;

  constructor(private readonly work: Work) {}

  startOp(op: Op): void {
    this.op = op;
    this.notes = [];
    this.stayed = false;
    this.sawDownload = false;
    this.stillLoading = false;
    this.wantsChooser = false;
    this.hadAftermath ||= /^(wait|assert|dialog|eval|tool|handoff)$/.test(op.op);
  }

  /** Call while the op's element is sought, so that the watch need not wait for this. */
  prepareWatch(): void {
    this.asSeen ??= { answer: this.work.tab.rendering.isAsStudied(), until: Date.now() + AS_SEEN_MS };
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

  async begin(frame: number): Promise<void> {
    this.arm();
    await this.watch(frame);
  }

  /** Starts the watch on the page without taking its dialogs for the op's. */
  async watch(frame = TOP): Promise<void> {
    const frames = new Set([TOP, frame, ...memoryOf(this.work).frames]);
    const asSeen = !this.changed && Date.now() < (this.asSeen?.until ?? 0) && (await this.asSeen?.answer) === true;
    await Promise.all(
      [...frames].map(async (each) => {
        const begun = this.work.tab.frames.call(
          each,
          "begin",
          this.watched.get(each)?.document,
          asSeen && each === TOP,
        );
        const answer = await (each === frame && each !== TOP
          ? begun
          : begun.catch((error) =>
              error.kind === "page_blocked" && each === TOP ? Promise.reject(error) : skipFrame(error),
            ));
        if (answer?.texts) this.watched.set(each, { document: answer.document, texts: answer.texts });
        if (!answer) memoryOf(this.work).frames = memoryOf(this.work).frames.filter((other) => other !== each);
      }),
    );
  }

  get watching(): boolean {
    return this.watched.size > 0;
  }

  async settle(timeoutMs?: number): Promise<void> {
    const { work } = this;
    for (let moves = 0; moves < 5; moves++) {
      const { tab } = work;
      const diverted = () => this.opened.length > 0 || this.started.length > 0 || this.stayed;
      const outcome = await settle(work, { frames: [...this.watched.keys()], marks: this.marks, diverted, timeoutMs });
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
    const texts = textsWhenLeft.get(this.work.tab);
    if (texts) this.watched.set(TOP, { document: "", texts });
    this.arm();
    return true;
  }

  private leaveTab(): void {
    const { tab } = this.work;
    for (const frame of tab.closed ? [] : this.watched.keys()) tab.frames.call(frame, "endOps").catch(ignore);
    const texts = this.watched.get(TOP)?.texts;
    if (texts) textsWhenLeft.set(tab, texts);
    this.stopListening();
    this.watched = new Map();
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
    const { frames } = this.work.tab;
    if (!wantsText || !this.watched.size) {
      for (const frame of new Set([TOP, ...this.watched.keys()])) frames.call(frame, "endOps").catch(ignore);
      return { changed: this.changed, texts: [] };
    }
    const unexplained = !this.hadAftermath && !this.changed;
    const reports = await Promise.all(
      [...this.watched].map(([frame, { texts }]) =>
        frames
          .callFor(2000, frame, "report", texts, unexplained)
          .catch((error): Changes => skipFrame(error) ?? { changed: true, texts: [] }),
      ),
    );
    return {
      changed: this.changed || reports.some((each) => each.changed),
      texts: reports.flatMap((each) => each.texts),
      waited: reports.some((each) => each.waited),
    };
  }
}
