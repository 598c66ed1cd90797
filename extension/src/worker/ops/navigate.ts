// The ops that move the tab: navigate, back, forward and reload.
import type { Protocol } from "devtools-protocol";
import { Failure } from "../../shared/failure";
import { clip, quote } from "../../shared/text";
import { addressToOpen, isWebPage, refuseSite } from "../sites";
import { TOP } from "../tab/frames";
import { loadFailure } from "../tab/load-failure";
import { LockedOut, type Tab } from "../tab/tab";
import { ignore } from "../time";
import type { Perform, Running } from "./running";
import { waitUntil } from "./settle";

const ANSWER_MS = 30_000;

type Outcome = "moved" | "stayed" | "download";

/** Starts a navigation and waits for what comes of it. */
async function move(running: Running, start: () => Promise<unknown>): Promise<Outcome> {
  const { work, effects } = running;
  const { loading, dialogs } = work.tab;
  dialogs.refuse();
  await running.announce();
  effects.arm();
  const before = { starts: loading.starts, ends: loading.ends, commits: loading.commits, stays: loading.stays };
  await start();
  await waitUntil(
    work,
    Date.now() + 5000,
    () => loading.starts > before.starts || loading.ends > before.ends || effects.stayed,
  );
  await running.settle();
  if (effects.stayed) return "stayed";
  if (
    !effects.sawDownload &&
    ((loading.ends > before.ends && !loading.aborted) ||
      loading.commits > before.commits ||
      loading.stays > before.stays)
  ) {
    effects.changed = true;
    return "moved";
  }
  if (effects.sawDownload) return "download";
  if (loading.pending.has(TOP))
    throw new Failure("timeout", "the server has not answered yet; wait, or navigate elsewhere");
  throw new Failure(
    "load_failed",
    "the browser stayed on the page: the server sent nothing to show; check the address",
  );
}

function lineFor(running: Running, outcome: Outcome, done: string): string {
  if (outcome === "stayed")
    throw new Failure(
      "not_applied",
      'the page asked "leave this page?", so the navigation was cancelled; to leave and lose what is unsaved, repeat with dialog:"accept"',
    );
  const { status } = running.work.tab.loading;
  return outcome === "download"
    ? "the address is a file; the page stays"
    : done + (status >= 400 ? `; the server answered HTTP ${status}` : "");
}

function isNobodysBlank({ provenance }: Tab): boolean {
  const { sites } = provenance.of();
  return sites.includes("about:blank") && sites.every((site) => !URL.parse(site)?.host);
}

export const navigate: Perform = async (running) => {
  const { work, op } = running;
  const { tab } = work;
  const url = addressToOpen(work.call, op.url ?? "");
  const outcome = await move(running, async () => {
    if (!tab.attached || tab.crashed) return chrome.tabs.update(tab.id, { url });
    // A blank page that we open has the extension's origin, and is closed to eval. A new tab's has none, so it is kept.
    if (url === "about:blank" && isNobodysBlank(tab)) return tab.send("Page.reload");
    const { starts } = tab.loading;
    const resumeLockedOut = async (): Promise<undefined> => {
      const started = await waitUntil(work, Date.now() + 300, () => tab.loading.starts > starts);
      if (!started) await chrome.tabs.update(tab.id, { url });
    };
    const answer = await tab
      .send<Protocol.Page.NavigateResponse>(
        "Page.navigate",
        { url },
        undefined,
        Math.max(ANSWER_MS, op.timeout_ms ?? 0),
      )
      .catch((error) => {
        // The frame that shuts the debugger out may be the new page's, or the old one's.
        if (error instanceof LockedOut) return resumeLockedOut();
        if (error.kind !== "page_blocked") throw error;
        tab.send("Page.stopLoading").catch(ignore);
        throw new Failure(
          "timeout",
          `${quote(clip(url, 200))} did not answer in time; check that its server is up, or try again`,
        );
      });
    if (answer?.isDownload) running.effects.expectDownload();
    else if (answer?.errorText && answer.errorText !== "net::ERR_ABORTED") {
      // The error page must be in place before the next call, or it would interrupt that one's navigation.
      await waitUntil(
        work,
        Date.now() + 2000,
        () => !tab.loading.pending.has(TOP) && tab.loading.failure !== undefined,
      );
      throw loadFailure(work, tab.loading.failure?.url ?? url, answer.errorText);
    }
  });
  return lineFor(running, outcome, `navigated to ${quote(clip(tab.logs.maskAddress(url), 200))}`);
};

const travel =
  (step: -1 | 1, word: string): Perform =>
  async (running) => {
    const { work } = running;
    const { tab } = work;
    await tab.requireDebugger();
    const { entries, currentIndex } =
      await tab.send<Protocol.Page.GetNavigationHistoryResponse>("Page.getNavigationHistory");
    const entry = entries[currentIndex + step];
    if (!entry) throw new Failure("not_found", `there is no page to go ${word} to; navigate instead`);
    refuseSite(work.call, entry.url);
    if (!isWebPage(entry.url))
      throw new Failure("restricted_page", `the page to go ${word} to is closed to agents; navigate instead`);
    return lineFor(
      running,
      await move(running, () => tab.send("Page.navigateToHistoryEntry", { entryId: entry.id })),
      `went ${word}`,
    );
  };

export const back = travel(-1, "back");
export const forward = travel(1, "forward");

export const reload: Perform = async (running) => {
  const { work } = running;
  const { tab } = work;
  for (const site of [(await chrome.tabs.get(tab.id)).url ?? "", ...tab.provenance.of().sites])
    refuseSite(work.call, site);
  return lineFor(
    running,
    await move(running, () => (tab.attached && !tab.crashed ? tab.send("Page.reload") : chrome.tabs.reload(tab.id))),
    "reloaded",
  );
};
