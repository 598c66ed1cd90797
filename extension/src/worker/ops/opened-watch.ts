// The tabs that ops open, and which of them the work goes on in.
import { BROWSERS_SCHEME } from "../../shared/hook-events";
import { TOP } from "../tab/frames";
import { giveFocusBack, groupForRun, noteOpener } from "../tab/opening";
import { appTabWords, emptyTabWords } from "../tab/prompt-words";
import { tabsOpened } from "../tab/registry";
import type { Tab } from "../tab/tab";
import { ignore } from "../time";
import type { Work } from "../work";
import type { DialogWatch } from "./dialog-watch";
import type { DownloadWatch } from "./download-watch";
import { waitUntil } from "./settle";

const NEW_TAB_MS = 1500;
const SLICE_MS = 300;
const FIRST_PAGE_MS = 20_000;

/** Whether a new tab has nothing to show but the browser's "Open this app?". Such a navigation's end is not announced. */
async function isForApp({ id, loading, prompts }: Tab): Promise<boolean> {
  if (loading.commits) return false;
  const { url, pendingUrl = "", status } = (await chrome.tabs.get(id).catch(ignore)) ?? {};
  const scheme = URL.parse(pendingUrl)?.protocol;
  if (prompts.app.isSuspected || (scheme && !BROWSERS_SCHEME.test(scheme))) return true;
  return url === "" && status === "complete" && loading.pending.has(TOP);
}

export class OpenedWatch {
  private opened: Tab[] = [];
  private expectedUntil = 0;

  constructor(
    private readonly work: Work,
    private readonly note: (text: string) => void,
    private readonly dialogs: DialogWatch,
    private readonly downloads: DownloadWatch,
  ) {}

  /** Whether a tab has opened that is not yet told of. */
  get any(): boolean {
    return this.opened.length > 0;
  }

  has(tab: Tab): boolean {
    return this.opened.includes(tab);
  }

  expect(): void {
    this.expectedUntil = Date.now() + NEW_TAB_MS;
  }

  /** Listens until the returned functions are called. */
  listen(tab: Tab): (() => void)[] {
    return [
      tabsOpened.listen((opener, opened) => opener === tab.id && this.adopt(opened)),
      tab.events.listen(({ type }) => type === "windowOpening" && this.expect()),
      () => {
        for (const opened of this.opened) this.dialogs.leave(opened);
      },
    ];
  }

  private adopt(tab: Tab): void {
    this.opened.push(tab);
    tab.logs.secrets = this.work.tab.logs.secrets;
    // Attaching at once gives the best chance to be there before its first dialog.
    this.dialogs.answerIn(tab);
    tab.requests.begin();
    tab.attach(0).catch(ignore);
    giveFocusBack(tab.id).catch(ignore);
  }

  private leave(tab: Tab, words: string): void {
    this.opened = this.opened.filter((other) => other !== tab);
    this.dialogs.leave(tab);
    this.note(words);
  }

  async awaitExpected(): Promise<void> {
    await waitUntil(this.work, this.expectedUntil, () => this.any);
    this.expectedUntil = 0;
  }

  /** Tells of the opened tabs, and gives the one to go on in, if any has stayed open. */
  async choose(): Promise<Tab | undefined> {
    const { work, downloads } = this;
    const opener = work.tab;
    if (!this.any) return undefined;
    // A tab that is opened only for a download closes again.
    const decided = () => downloads.any || this.opened.every((tab) => tab.closed || !tab.loading.pending.has(TOP));
    for (let until = Date.now() + FIRST_PAGE_MS, over = false; !over && Date.now() < until; ) {
      over = await waitUntil(work, Date.now() + SLICE_MS, decided);
      for (const tab of this.opened) if ((await isForApp(tab)) && !downloads.any) this.leave(tab, appTabWords(tab.id));
    }
    const aborted = (tab: Tab) => tab.loading.starts > 0 && !tab.loading.commits && !tab.loading.pending.has(TOP);
    if (this.opened.some(aborted)) await waitUntil(work, Date.now() + NEW_TAB_MS, () => downloads.any);
    // No input can be tested in a tab that never had a page, so a prompt there cannot be ruled out.
    for (const tab of this.opened)
      if (aborted(tab) && !tab.closed && !downloads.any) this.leave(tab, emptyTabWords(tab.id));
    const all = this.opened.splice(0);
    const tabs = all.filter((tab) => !tab.closed && !(downloads.any && !tab.loading.commits));
    const last = tabs.at(-1);
    for (const tab of all) {
      if (tab !== last) this.dialogs.leave(tab);
      if (tab.closed && !downloads.any) this.note(`new tab ${tab.id} opened and closed itself`);
    }
    for (const tab of tabs) {
      await Promise.all([noteOpener(tab.id, opener.id), groupForRun(work.call, tab.id)]);
      this.note(`new tab ${tab.id}${tab === last ? ", now the target" : ""}`);
      if (opener.overrides.names) this.note(`it runs without this tab's ${opener.overrides.names}`);
    }
    return last;
  }
}
