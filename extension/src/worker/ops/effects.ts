// What ops set off. Each kind of effect has its own watch; this starts and ends them together, and follows the work from tab to tab.

import type { Changes } from "../../page/watch/changes";
import type { Op, Step } from "../../protocol.gen";
import { opIs } from "../../shared/ops";
import type { Tab } from "../tab/tab";
import { ignore, within } from "../time";
import { memoryOf } from "../view/refs";
import { NEW_TAB_PATIENCE_MS, type Work } from "../work";
import { DialogWatch } from "./dialog-watch";
import { DownloadWatch } from "./download-watch";
import { OpenedWatch } from "./opened-watch";
import { PageWatch } from "./page-watch";
import { problemLines } from "./problems";
import { settle } from "./settle";
import { SignInWatch } from "./sign-in-watch";

const MOST_MOVES = 5;
/** The browser gives up a navigation a moment before it says that it was a download. */
const ABORTED_MS = 300;
const CATCH_UP_MS = 2000;

export class Effects {
  /** What the current op has to add to its line. */
  notes: string[] = [];
  /** What follows an op's line in the reply, and is no part of its step. */
  readonly answers = new Map<Step, string[]>();
  stillLoading = false;
  /** Whether the last settling was over with the first answer of the top frame. */
  settledAtOnce = false;
  /** Set by what changes the page for certain: a navigation, a move to another tab. */
  changed = false;
  readonly page: PageWatch;
  private readonly signIn: SignInWatch;
  readonly dialogs: DialogWatch;
  readonly files: DownloadWatch;
  readonly opened: OpenedWatch;
  private op: Op | undefined;
  private dialogsBefore = 0;
  private marks = { commits: 0, starts: 0, requests: 0, time: 0 };
  /** Whether any op had a timer, a request or a pause that could explain a late change. */
  private hadAftermath = false;
  private readonly began = Date.now();
  /** The tabs that ops have worked in. */
  private readonly tabs = new Set<Tab>();
  private listening: { tab: Tab; stop: (() => void)[] } | undefined;

  constructor(private readonly work: Work) {
    const note = (text: string) => void this.notes.push(text);
    this.page = new PageWatch(work);
    this.signIn = new SignInWatch(work, note);
    this.dialogs = new DialogWatch(note);
    this.files = new DownloadWatch(work, note);
    this.opened = new OpenedWatch(work, note, this.dialogs, this.files);
  }

  /** Whether the op has started a navigation or a download. */
  get ledElsewhere(): boolean {
    return this.work.tab.loading.starts > this.marks.starts || this.files.any;
  }

  /** Whether the op has set off a request or a dialog, which leave no trace in the document. */
  get setOffWork(): boolean {
    return this.work.tab.requests.awaitedCount > this.marks.requests || this.dialogs.met > this.dialogsBefore;
  }

  async startOp(op: Op): Promise<void> {
    this.op = op;
    this.notes = [];
    this.stillLoading = false;
    this.hadAftermath ||= opIs(op, "explains_delay");
    this.dialogs.startOp(op);
    this.dialogsBefore = this.dialogs.met;
    this.files.startOp();
    await this.signIn.startOp(op);
  }

  /** Makes ready for input, without asking anything of a page that is about to be left. */
  arm(): void {
    const { tab } = this.work;
    this.tabs.add(tab);
    if (this.listening?.tab !== tab) {
      this.stopListening();
      const stop = [...this.opened.listen(tab), ...this.files.listen(tab, (other) => this.opened.has(other))];
      this.listening = { tab, stop };
    }
    // Only input can open a chooser.
    if (!opIs(this.op, "leaves_page")) tab.chooser.intercept(true);
    this.dialogs.answerIn(tab);
    tab.requests.begin();
    tab.loading.navigated.clear();
    this.marks = {
      commits: tab.loading.commits,
      starts: tab.loading.starts,
      requests: tab.requests.awaitedCount,
      time: Date.now(),
    };
  }

  /** Its first question to the page goes out before anything is awaited, so that it can share the op's own message. */
  async settle(timeoutMs?: number): Promise<void> {
    const { work } = this;
    for (let moves = 0; moves < MOST_MOVES; moves++) {
      const { tab } = work;
      const diverted = () => this.opened.any || this.files.any || this.dialogs.stayed;
      const outcome = await settle(work, { frames: this.page.frames, marks: this.marks, diverted, timeoutMs });
      this.stillLoading = outcome.gaveUp;
      this.settledAtOnce = moves === 0 && outcome.atOnce === true;
      this.hadAftermath ||= outcome.waited || tab.requests.awaitedCount > this.marks.requests;
      if (tab.loading.commits > this.marks.commits) {
        this.changed = true;
        // A page that comes back from the history is the same document, but the agent has seen others since.
        memoryOf(work).table = undefined;
      }
      if (tab.loading.aborted && tab.loading.starts > this.marks.starts && !this.dialogs.stayed)
        this.files.expect(ABORTED_MS);
      await this.opened.awaitExpected();
      await this.files.awaitExpected();
      const next = await this.opened.choose();
      const followed = next !== undefined && (await this.follow(next));
      await this.files.awaitStarted();
      if (!followed && !(tab.closed && (await this.returnFrom(tab)))) break;
    }
    await work.tab.prompts.app.recheck();
    this.signIn.conclude();
  }

  private async follow(tab: Tab): Promise<boolean> {
    this.leaveTab();
    await this.work
      .enter(tab.id, {}, NEW_TAB_PATIENCE_MS / 3)
      .catch((error) => (tab.closed ? undefined : Promise.reject(error)));
    if (tab.closed) return this.returnFrom(tab);
    this.arm();
    this.marks = { commits: 0, starts: 0, requests: 0, time: 0 };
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

  /** Ends the op: later dialogs and requests are the page's own. */
  endOp(): void {
    this.signIn.endOp();
    this.leaveToPage();
  }

  private leaveToPage(): void {
    const tab = this.listening?.tab;
    if (!tab) return;
    this.dialogs.leave(tab);
    tab.requests.end();
  }

  stopListening(): void {
    this.leaveToPage();
    for (const stop of this.listening?.stop ?? []) stop();
    this.listening?.tab.chooser.intercept(false);
    this.listening = undefined;
  }

  /** The lines that tell of the errors and failed requests so far. */
  async problems(): Promise<string[]> {
    const { tab } = this.work;
    // The driver's word of an error may be behind the page's word that it has settled.
    if (tab.attached && !tab.dialogs.open) await within(CATCH_UP_MS, tab.driver.catchUp().catch(ignore), ignore);
    return problemLines(this.work, this.tabs.add(tab), this.began);
  }

  /** Ends the watch, and says what changed. `wantsText` is false when the whole page is new anyway. */
  async report(wantsText: boolean): Promise<Changes> {
    const explained = this.hadAftermath || this.dialogs.met > 0 || this.changed;
    const changes = await this.page.report(wantsText, !explained);
    return { ...changes, changed: this.changed || changes.changed };
  }
}
