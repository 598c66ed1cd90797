// The ops that move the tab: navigate, back, forward and reload.
import { Failure } from "../../shared/failure";
import { clip, quote } from "../../shared/text";
import { traits } from "../browser";
import { type HistoryEntry, LockedOut } from "../driver/driver";
import { need } from "../lacking";
import { addressToOpen, isWebPage, refuseSite } from "../sites";
import { isShutOut } from "../tab/closed-pages";
import { TOP } from "../tab/frames";
import { loadFailure, warningFailure } from "../tab/load-failure";
import { ensureSize } from "../tab/showing";
import type { Tab } from "../tab/tab";
import { ignore } from "../time";
import type { Perform, Running } from "./running";
import { waitUntil } from "./settle";

const ANSWER_MS = 30_000;
const RESENT = "the form was sent again";
const STEPS: Record<string, number> = { back: -1, forward: 1 };

type Outcome = "moved" | "stayed" | "download";

/** Starts a navigation and waits for what comes of it. */
async function move(running: Running, start: () => Promise<unknown>): Promise<Outcome> {
  const { work, effects } = running;
  const { loading, dialogs } = work.tab;
  dialogs.refuse();
  work.tab.prompts.refuseMove();
  await running.announce();
  effects.arm();
  const { starts, ends, commits, stays } = loading;
  const { op, url } = running.op;
  const heading = { url: url && addressToOpen(work.call, url), steps: STEPS[op] };
  if ((await work.tab.driver.mayLeave?.(heading)) === false) return "stayed";
  await start();
  const hasBegun = () => loading.starts > starts || loading.ends > ends || effects.dialogs.stayed;
  await waitUntil(work, Date.now() + 5000, hasBegun);
  await ensureSize(work.tab);
  await running.settle();
  if (effects.dialogs.stayed) return "stayed";
  if (effects.files.seen) return "download";
  if ((loading.ends > ends && !loading.aborted) || loading.commits > commits || loading.stays > stays) {
    effects.changed = true;
    return "moved";
  }
  if (loading.pending.has(TOP))
    throw new Failure("timeout", "the server has not answered yet; wait, or navigate elsewhere");
  throw new Failure(
    "load_failed",
    "the browser stayed on the page: the server sent nothing to show; check the address",
  );
}

/** As `move`, to a page that the tab has shown before. If that came of a form, the op must have said to send it again. */
async function moveAgain(
  running: Running,
  entry: Pick<HistoryEntry, "url" | "byForm"> | undefined,
  start: () => Promise<unknown>,
): Promise<Outcome> {
  const { work, op, effects } = running;
  const { loading } = work.tab;
  if (op.dialog === "accept") {
    const { posts } = loading;
    const outcome = await move(running, start);
    if (op.op === "reload" && loading.posts > posts) effects.notes.push(RESENT);
    return outcome;
  }
  const { dialogs, driver, crashed, discarded } = work.tab;
  dialogs.refuse();
  const guard = driver.navigation.holdPosts({ likely: loading.mayBePost(entry), hasNoPage: crashed || discarded });
  try {
    await guard.raised;
    const outcome = await move(running, start);
    if (!guard.stopped) return outcome;
  } catch (error) {
    if (!guard.stopped) throw error;
  } finally {
    guard.lower();
  }
  const again = traits.lacks.resend?.instead ?? `to send it again, use the op ${op.op} with dialog:"accept"`;
  throw new Failure(
    "not_applied",
    `that page is the result of a form (POST), and loading it again would repeat what the form did, so nothing was sent; ${again}`,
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

function isNobodysBlank({ driver }: Tab): boolean {
  const sites = driver.sites();
  return sites.includes("about:blank") && sites.every((site) => !URL.parse(site)?.host);
}

export const navigate: Perform = async (running) => {
  const { work, op } = running;
  const { tab } = work;
  const url = addressToOpen(work.call, op.url ?? "");
  const start = async () => {
    if (!tab.attached || tab.crashed) return chrome.tabs.update(tab.id, { url });
    // A blank page that we open has the extension's origin, and is closed to eval. A new tab's has none, so it is kept.
    if (url === "about:blank" && isNobodysBlank(tab)) return tab.driver.navigation.reload();
    const { starts } = tab.loading;
    const resumeLockedOut = async (): Promise<undefined> => {
      const started = await waitUntil(work, Date.now() + 300, () => tab.loading.starts > starts);
      if (!started) await chrome.tabs.update(tab.id, { url });
    };
    const answer = await tab.driver.navigation.go(url, Math.max(ANSWER_MS, op.timeout_ms ?? 0)).catch((error) => {
      // The frame that shuts the driver out may be the new page's, or the old one's.
      if (error instanceof LockedOut) return resumeLockedOut();
      if (error.kind !== "page_blocked") throw error;
      tab.driver.navigation.stop().catch(ignore);
      throw new Failure(
        "timeout",
        `${quote(clip(url, 200))} did not answer in time; check that its server is up, or try again`,
      );
    });
    if (answer?.download) running.effects.files.expect();
    else if (answer?.error) {
      // The error page must be in place before the next call, or it would interrupt that one's navigation.
      const showsError = () => !tab.loading.pending.has(TOP) && tab.loading.failure !== undefined;
      await waitUntil(work, Date.now() + 2000, showsError);
      throw loadFailure(work, tab.loading.failure?.url ?? url, answer.error);
    }
  };
  // The browser may take the address that it already shows for a reload.
  const same =
    tab.attached && tab.driver.sites().includes(url) && tab.loading.wasPosted(url) !== false && url !== "about:blank";
  const outcome = await (same ? moveAgain(running, { url, byForm: false }, start) : move(running, start));
  return lineFor(running, outcome, `navigated to ${quote(clip(tab.logs.secrets.address(url), 200))}`);
};

const travel =
  (step: -1 | 1, word: string): Perform =>
  async (running) => {
    const { work } = running;
    const { tab } = work;
    // A warning's history cannot be read, so the way back starts from an empty page put after it.
    const isWarned = await isShutOut(tab);
    if (isWarned && step > 0) throw warningFailure(work);
    const detour = isWarned && (await tab.driver.navigation.leaveClosedPage());
    await tab.requireDriver();
    const entry = await tab.driver.navigation.entry(detour ? -2 : step);
    if (!entry) throw new Failure("not_found", `there is no page to go ${word} to; navigate instead`);
    refuseSite(work.call, entry.url);
    if (!isWebPage(entry.url))
      throw new Failure("restricted_page", `the page to go ${word} to is closed to agents; navigate instead`);
    const outcome = await moveAgain(running, entry, entry.visit).catch((error) => {
      // The browser looks for a form's result only in its cache, and sends the form again only on a reload.
      const uncached = error.kind === "load_failed" && tab.loading.failure?.error.cause === "formNotKept";
      if (!uncached || running.op.dialog !== "accept") throw error;
      need("resend");
      running.effects.notes.push(RESENT);
      return move(running, () => tab.driver.navigation.reload());
    });
    return lineFor(running, outcome, `went ${word}`);
  };

export const back = travel(-1, "back");
export const forward = travel(1, "forward");

export const reload: Perform = async (running) => {
  const { work } = running;
  const { tab } = work;
  for (const site of [(await chrome.tabs.get(tab.id)).url ?? "", ...tab.driver.sites()]) refuseSite(work.call, site);
  // Without the driver it is the browser that asks before sending a form again.
  const outcome =
    (await isShutOut(tab)) || !(await tab.insist())
      ? await move(running, () => chrome.tabs.reload(tab.id))
      : await moveAgain(running, await tab.driver.navigation.entry(0).catch(ignore), () =>
          tab.driver.navigation.reload(),
        );
  return lineFor(running, outcome, "reloaded");
};
