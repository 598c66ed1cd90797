// Waits until the page has finished what an op set off, and no longer.
import type { Quiet } from "../../page/watch/quiet";
import { failsAs } from "../../shared/failure";
import { DocumentGone, skipFrame, TOP } from "../tab/frames";
import { loadFailure } from "../tab/load-failure";
import { ignore, sleep } from "../time";
import type { Work } from "../work";

const NAVIGATION_MS = 30_000;
const FRAME_NAVIGATION_MS = 3000;
const WORK_MS = 10_000;
/** A page that already shows its content is not kept waiting long for the requests of its loading. */
const AFTER_LOAD_MS = 2500;
/** A request that takes this long may be waiting for a password. */
const STALL_MS = 400;
const MOST_REFRESHES = 3;
/** The wait for a refresh starts only once the page has loaded, and a busy browser is late. */
const LATE_REFRESH_MS = 1500;
const SLICE_MS = 400;
const CALM: Quiet = { busy: false, waited: false, leaving: false };

interface Settling {
  frames: number[];
  /** The tab's counts when the op began. */
  marks: { commits: number; starts: number; time: number };
  /** Whether the op has turned out to do something other than load a page here. */
  diverted: () => boolean;
  timeoutMs: number | undefined;
}

interface Settled {
  gaveUp: boolean;
  waited: boolean;
  /** Set if the top frame's first answer was all that it took. */
  atOnce?: boolean;
}

export async function waitUntil(work: Work, until: number, done: () => boolean): Promise<boolean> {
  while (!done() && Date.now() < until) {
    work.signal.throwIfAborted();
    await sleep(3);
  }
  return done();
}

export async function settle(work: Work, { frames, marks, diverted, timeoutMs = 0 }: Settling): Promise<Settled> {
  const { tab } = work;
  const { loading, requests } = tab;
  const began = Date.now();
  const lastEnd = Math.min(began + Math.max(NAVIGATION_MS, timeoutMs), Math.max(work.deadline, began + SLICE_MS));
  let end = began + Math.max(WORK_MS, timeoutMs);
  let commits = marks.commits;
  let readyAt: number | undefined;
  let waited = false;
  let refreshes = 0;
  const navigating = () =>
    [...loading.navigated].some(
      (frame) =>
        loading.pending.has(frame) &&
        (frame === TOP || (commits === marks.commits && Date.now() < began + FRAME_NAVIGATION_MS)),
    );
  const interrupted = () => tab.closed || tab.crashed || tab.dialogs.open !== undefined;
  let suspectAt = began + STALL_MS;

  for (let turn = 0; !tab.closed; turn++) {
    work.signal.throwIfAborted();
    if (Date.now() > lastEnd) return { gaveUp: true, waited };
    if (Date.now() >= suspectAt && !interrupted()) {
      suspectAt = 2 * Date.now() - began;
      void tab.signIn.discover();
    }
    if (tab.signIn.challenge?.request) break;
    if (navigating() && !interrupted()) {
      waited = true;
      const over = await waitUntil(work, Date.now() + 300, () => !navigating() || interrupted());
      // Not every end of a navigation is announced.
      const isComplete = !over && (await chrome.tabs.get(tab.id).catch(ignore))?.status === "complete";
      if (isComplete && !tab.driver.navigation.awaitsErrorPage) loading.pending.clear();
      continue;
    }
    if (loading.commits > commits) {
      if (loading.failure) throw loadFailure(work, loading.failure.url, loading.failure.error);
      commits = loading.commits;
      end = Date.now() + Math.max(WORK_MS, timeoutMs);
      readyAt = undefined;
    }
    const before = `${loading.starts} ${loading.ends} ${requests.awaitedCount}`;
    const hadRequests = requests.pending;
    const watched = new Set([TOP, ...(commits === marks.commits ? [...frames, ...loading.navigated] : [])]);
    const states = await Promise.all([...watched].map((frame) => quietOf(work, frame)));
    waited ||= states.some((state) => state.waited);
    if (states.some((state) => state.leaving)) {
      await waitUntil(work, Date.now() + 1000, () => loading.starts > marks.starts || diverted() || interrupted());
      continue;
    }
    // The driver may be yet to tell of the requests that timers made.
    if (
      tab.attached &&
      (states.some((state) => state.waited) || (commits > marks.commits && tab.departure.mayBeUntold))
    )
      await tab.driver.catchUp().catch(skipClosed);
    const busy = states.some((state) => state.busy);
    if (!busy && !hadRequests && before === `${loading.starts} ${loading.ends} ${requests.awaitedCount}`) {
      const dueAt = refreshes++ < MOST_REFRESHES ? tab.departure.dueSoon(marks.time) : undefined;
      const { starts } = loading;
      if (dueAt === undefined) return { gaveUp: false, waited, atOnce: turn === 0 && watched.size === 1 };
      if (!(await waitUntil(work, dueAt + LATE_REFRESH_MS, () => loading.starts > starts || interrupted()))) break;
      continue;
    }
    // A frame that the op has loaded is waited for no longer than one that has not answered.
    const onlyNewFrames =
      !hadRequests &&
      [...watched].every((frame, index) => !states[index]?.busy || (frame !== TOP && loading.navigated.has(frame)));
    if (Date.now() > (busy && onlyNewFrames ? Math.min(end, began + Math.max(FRAME_NAVIGATION_MS, timeoutMs)) : end))
      return { gaveUp: true, waited };
    if (busy) continue;
    readyAt ??= Date.now();
    await waitUntil(
      work,
      Math.min(end, Date.now() + SLICE_MS),
      () => !requests.pending || navigating() || interrupted() || tab.signIn.challenge !== undefined,
    );
    const overdue =
      commits > marks.commits && requests.pending && Date.now() > readyAt + Math.max(AFTER_LOAD_MS, timeoutMs);
    if (overdue && !(await tab.frames.call(TOP, "looksUnfinished").catch(skipClosed))) return { gaveUp: true, waited };
  }
  return { gaveUp: false, waited };
}

const skipClosed = (error: unknown): undefined => (failsAs(error, "tab_closed") ? undefined : skipFrame(error));

async function quietOf(work: Work, frame: number): Promise<Quiet> {
  try {
    return await work.tab.frames.callFor(SLICE_MS, frame, "quiet", SLICE_MS);
  } catch (error) {
    if (frame === TOP && error instanceof DocumentGone) {
      await sleep(5);
      return { ...CALM, busy: true };
    }
    if (frame === TOP && failsAs(error, "page_blocked", "site_denied")) throw error;
    return skipClosed(error) ?? CALM;
  }
}
