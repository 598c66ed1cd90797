// The op that gives the tab to the user, until they press Done in the extension's own window.
import { Failure } from "../../shared/failure";
import { clip } from "../../shared/text";
import { ask, move, type Request, withdraw } from "../panel/handoffs";
import { state } from "../state";
import { TOP } from "../tab/frames";
import { noteOpener, openedBy } from "../tab/opening";
import { tabsOpened } from "../tab/registry";
import { ignore, sleep } from "../time";
import type { Perform, Running } from "./running";
import { waitUntil } from "./settle";

/** Under the minute after which many MCP clients give up on a call. */
const WAIT_MS = 45_000;
const LOADING_MS = 5000;
const POLL_MS = 50;
const MOST_CHARS = 1000;

/** A sign-in popup closes itself, and the user goes on in the tab that opened it. */
async function followToOpener({ work, effects }: Running, request: Request): Promise<void> {
  const popup = work.tab;
  if (!(await effects.returnFrom(popup))) {
    await withdraw((other) => other === request);
    throw popup.closedFailure();
  }
  effects.stopListening();
  await move(request, work.tab.id);
}

async function awaitAnswer(running: Running, request: Request, until: number): Promise<void> {
  const { work } = running;
  // The user may have been asked to open a popup, for the agent to go on in.
  const stop = tabsOpened.listen((opener, { id }) => opener === work.tab.id && void noteOpener(id, opener));
  try {
    for (;;) {
      work.signal.throwIfAborted();
      if (work.tab.closed) await followToOpener(running, request);
      if (request.answer || Date.now() >= until) return;
      await sleep(POLL_MS);
    }
  } finally {
    stop();
  }
}

export const handoff: Perform = async (running) => {
  const { work, op, effects } = running;
  if (state.session)
    throw new Failure(
      "forbidden",
      "handoff needs a person, and nobody sees a headless session; do this in the user's own browser",
    );
  const text = clip((op.text ?? "").trim(), MOST_CHARS).toWellFormed();
  if (!text) throw new Failure("invalid_params", "handoff needs text: say what the user should do, such as to sign in");
  const began = Date.now();
  const limit = op.timeout_ms ?? WAIT_MS;
  await running.announce();
  // Dialogs, file choosers and new tabs are the user's from here on.
  effects.stopListening();
  if (!effects.page.begun) await effects.page.begin().catch(ignore);
  work.tab.prompts.handOver();
  work.signal.throwIfAborted();

  const { tab } = work;
  const { commits } = tab.loading;
  const request = await ask(work.call, tab.id, text);
  await awaitAnswer(running, request, began + limit);
  const { answer } = request;
  // Done may come hard on the heels of the sign-in form.
  if (answer) await waitUntil(work, Date.now() + LOADING_MS, () => !work.tab.loading.pending.has(TOP));
  effects.changed ||= tab.loading.commits > commits;
  if (!answer)
    throw new Failure(
      "timeout",
      `the user has not pressed Done within ${limit / 1000} s, and still sees the request; repeat the op with the same text to keep waiting`,
    );
  await withdraw((other) => other === request);
  if (answer.verdict === "declined")
    throw new Failure("forbidden", "the user declined the request; do not repeat it, and ask them how to go on");
  effects.arm();
  // Whatever is now wrong with the page, the reply says so when it comes to show it.
  await running.settle().catch(ignore);
  for (const id of await openedBy(work.tab.id))
    effects.notes.push(`tab ${id} was opened from this one; select it to work there`);
  const ago = answer.time < began ? ` ${Math.ceil((Date.now() - answer.time) / 1000)} s ago` : "";
  return `the user pressed Done${ago}`;
};
