// What `wait` and `assert` test.
import type { Op } from "../../protocol.gen";
import { Failure, failsAs } from "../../shared/failure";
import { clip, quote } from "../../shared/text";
import { toolFor } from "../session";
import { DocumentGone, skipFrame, skipFrameNoting, TOP } from "../tab/frames";
import { sleep } from "../time";
import { aboutClosed, ifBlank } from "../view/gather";
import type { Work } from "../work";
import type { Perform, Running } from "./running";
import { waitUntil } from "./settle";
import { findTarget, type Naming, poll, writtenAs } from "./target";

interface Finding {
  holds: boolean;
  /** What is so, in words that suit either outcome. */
  text: string;
}

/** Whoever wants to know which element a check met. */
type Noting = Pick<Running, "noteTarget">;

async function isFrameShown(work: Work, frame: number): Promise<boolean> {
  const { frames } = work.tab;
  for (const { child, parent } of await frames.stepsOut(frame)) {
    if (!(await frames.placeOf(child, parent)).shown) return false;
  }
  return true;
}

/** `unsearched` names a part of the page in which the text could not be looked for. */
async function findText(work: Work, text: string): Promise<Finding & { unsearched?: string | undefined }> {
  const { frames } = work.tab;
  const wanted = quote(clip(text, 100));
  const [top, { pdf }] = await Promise.all([
    frames.call(TOP, "showsText", text).catch(ifBlank(undefined)),
    frames.call(TOP, "about").catch(aboutClosed),
  ]);
  if (pdf) {
    const unsearched = `this PDF, whose text only ${toolFor("browser_read")} sees,`;
    return { holds: false, unsearched, text: `${unsearched} may or may not show ${wanted}` };
  }
  const children = top && !top.found ? (await frames.list()).slice(1) : [];
  let unsearched: string | undefined;
  const passOver = skipFrameNoting(() => {
    unsearched = "a frame that does not answer";
  });
  const inFrames = await Promise.all(
    children.map(
      async (frame) =>
        (await frames.call(frame, "showsText", text).catch(passOver))?.found &&
        isFrameShown(work, frame).catch(passOver),
    ),
  );
  if (top?.found || inFrames.includes(true)) return { holds: true, text: `the page shows ${wanted}` };
  const doubt = unsearched ? `, unless in ${unsearched}` : "";
  const nearest = top?.nearest ? `; the nearest text is ${quote(clip(top.nearest, 200))}` : "";
  return { holds: false, unsearched, text: `the page does not show ${wanted}${doubt}${nearest}` };
}

async function findGone(work: Work, text: string): Promise<Finding> {
  const { holds: shown, unsearched } = await findText(work, text);
  if (unsearched) return { holds: false, text: `${unsearched} may still show ${quote(clip(text, 100))}` };
  return { holds: !shown, text: `the page ${shown ? "still shows" : "no longer shows"} ${quote(clip(text, 100))}` };
}

async function findInAddress(work: Work, part: string): Promise<Finding> {
  const { url } = await work.tab.frames.call(TOP, "about").catch(aboutClosed);
  const holds = [part, encodeURI(part.toWellFormed())].some((spelling) => url.includes(spelling));
  return {
    holds,
    text: `the URL is ${quote(clip(work.tab.logs.secrets.address(url), 300))}${holds ? "" : `, without ${quote(clip(part, 100))}`}`,
  };
}

async function findShown(work: Work, naming: Naming, running?: Noting): Promise<Finding> {
  try {
    const target = await findTarget(work, naming, { purpose: "any", until: 0, evenDisabled: true, anyMatch: true });
    await running?.noteTarget(target);
    const holds = await isFrameShown(work, target.frame);
    return { holds, text: holds ? `${target.name} is shown` : `${writtenAs(naming)} is in a hidden frame` };
  } catch (error) {
    if (error instanceof DocumentGone || !failsAs(error, "stale_ref", "not_found", "not_actionable")) throw error;
    return { holds: false, text: (error as Failure).message.replace(/; [^;]*$/, "") };
  }
}

type Assertion = Pick<Op, "contains" | "url_includes" | "ref_visible">;

async function awaitFinding(work: Work, until: number, test: () => Promise<Finding>): Promise<Finding> {
  let last: Finding = { holds: false, text: "the page kept reloading" };
  await poll(work, until, async () => {
    last = await test();
    return last.holds || undefined;
  });
  return last;
}

export function judge(
  work: Work,
  { contains, url_includes, ref_visible }: Assertion,
  until: number,
  running?: Noting,
): Promise<Finding> {
  return awaitFinding(work, until, () => {
    if (contains !== undefined) return findText(work, contains);
    return url_includes === undefined
      ? findShown(work, { ref: ref_visible }, running)
      : findInAddress(work, url_includes);
  });
}

export const assert: Perform = async (running) => {
  const { work, op, effects } = running;
  await running.announce();
  let { holds, text } = await judge(work, op, 0, running);
  if (!holds && Date.now() < running.until) {
    // What comes while it waits is a change, which the reply must tell of.
    if (!effects.page.begun) await effects.page.begin();
    ({ holds, text } = await judge(work, op, running.until, running));
  }
  if (!holds) throw new Failure("assert_failed", `FAIL: ${text}`);
  return `PASS: ${text}`;
};

export const wait: Perform = async (running) => {
  const { work, op, effects } = running;
  const { tab } = work;
  await running.announce();
  if (!effects.page.begun) await effects.page.begin();
  const commits = tab.loading.commits;
  if (op.ms !== undefined) {
    const end = Date.now() + op.ms;
    while (Date.now() < end && !tab.closed && !tab.dialogs.open) {
      work.signal.throwIfAborted();
      await sleep(Math.min(50, end - Date.now()));
    }
    tab.dialogs.refuse();
    if (tab.closed) throw tab.closedFailure();
    return `waited ${op.ms} ms`;
  }
  const gone = op.text_gone;
  const asked = { contains: op.text, url_includes: op.url_includes, ref_visible: op.ref ?? op.selector };
  const { holds, text } = await (gone === undefined
    ? judge(work, asked, running.until, running)
    : awaitFinding(work, running.until, () => findGone(work, gone)));
  if (!holds) throw new Failure("timeout", `the wait ran out: ${text}; look at the page, or raise timeout_ms`);
  if (tab.loading.commits > commits) {
    effects.changed = true;
    await waitUntil(work, running.until, () => !tab.loading.pending.has(TOP));
    await tab.frames.callFor(3000, TOP, "quiet", 3000).catch(skipFrame);
  }
  return `waited until ${text}`;
};
