// Moving a tab. Before a reload sends a form again Firefox asks the user, and no extension can answer.
import { Failure } from "../../shared/failure";
import type { DrivenTab, HeldPosts, HistoryEntry, Navigation } from "../driver/driver";
import { isWarning } from "../driver/moves";
import { lacking } from "../lacking";
import { sleep } from "../time";
import { type History, postedTabs } from "./history";
import type { Moves } from "./moves";
import { probe } from "./probe";

/** How long Firefox may take to set out. It says nothing when it will not. */
const START_MS = 8000;
const TRAVEL_MS = 2000;

export class Navigator implements Navigation {
  private refusedReloads = 0;

  constructor(
    private readonly tab: DrivenTab,
    private readonly moves: Moves,
    private readonly history: History,
  ) {}

  /** Returns whether a navigation began. */
  private async setOut(url: string | undefined, start: () => Promise<unknown>, ms: number): Promise<boolean> {
    const { moves, tab } = this;
    const { begun } = moves;
    const waitFor = async (time: number) => {
      for (const until = Date.now() + time; moves.begun === begun && Date.now() < until; ) await sleep(3);
      return moves.begun > begun;
    };
    moves.expect(url);
    await start();
    // A page that is only busy has begun by the time that it answers.
    return tab.bounded(waitFor(ms).then(async (began) => began || probe(tab).then(() => waitFor(100))));
  }

  async go(url: string) {
    if (!(await this.setOut(url, () => chrome.tabs.update(this.tab.id, { url }), START_MS)))
      throw new Failure(
        "not_applied",
        "Firefox did not leave the page, and may be asking the user whether to; ask them with the op handoff",
      );
    return { download: false, error: undefined };
  }

  async leaveClosedPage(): Promise<boolean> {
    return false;
  }

  private get showsPost(): boolean {
    const request = this.moves.shownIn(0)?.load?.request;
    return request ? request.method === "POST" : postedTabs.has(this.tab.id);
  }

  async reload(): Promise<unknown> {
    const { url = "about:blank" } = await chrome.tabs.get(this.tab.id);
    if (this.showsPost) {
      this.refusedReloads++;
      throw lacking("resend", "that page is the result of a form (POST)");
    }
    // Reloading a tab that has lost its page would give a blank one.
    if (this.moves.vacant && url !== "about:blank") return this.go(url);
    if (await this.setOut(url, () => chrome.tabs.reload(this.tab.id), TRAVEL_MS)) return undefined;
    throw lacking(
      "resend",
      "the page has not been reloaded: the user is being asked first, as for the result of a form",
    );
  }

  stop(): Promise<unknown> {
    const target = { tabId: this.tab.id };
    return chrome.scripting.executeScript({ target, func: () => window.stop(), injectImmediately: true });
  }

  async entry(steps: number): Promise<HistoryEntry | undefined> {
    const { id } = this.tab;
    if (!steps)
      return { url: (await chrome.tabs.get(id)).url ?? "", byForm: this.showsPost, visit: () => this.reload() };
    const url = await this.tab.bounded(this.history.beside(steps));
    const start = () => (steps < 0 ? chrome.tabs.goBack(id) : chrome.tabs.goForward(id));
    const visit = async () => {
      if (await this.setOut(url, start, TRAVEL_MS)) return;
      throw new Failure("not_found", `there is no page to go ${steps < 0 ? "back" : "forward"} to; navigate instead`);
    };
    return url === undefined ? undefined : { url, byForm: false, visit };
  }

  async showsWarning(): Promise<boolean> {
    const error = this.moves.shownIn(0)?.error;
    return error !== undefined && isWarning(error) && !this.moves.isUnderWay(0);
  }

  get awaitsErrorPage(): boolean {
    return this.moves.hasFailed(0);
  }

  /** Going back or forward takes a form's result from the cache or not at all, so only a reload needs holding. */
  holdPosts(): HeldPosts {
    const { moves } = this;
    const [unkept, refused] = [moves.unkeptForms, this.refusedReloads];
    const isStopped = () => moves.unkeptForms > unkept || this.refusedReloads > refused;
    return {
      raised: Promise.resolve(),
      lower() {},
      get stopped() {
        return isStopped();
      },
    };
  }
}
