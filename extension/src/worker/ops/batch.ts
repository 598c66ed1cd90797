// Runs a batch of ops and writes its reply.

import {
  type ActResult,
  BatchBudgetMS,
  type NavigateParams,
  type Op,
  type PageResult,
  type Step,
} from "../../protocol.gen";
import { Failure } from "../../shared/failure";
import { opIs } from "../../shared/ops";
import { asFailure, ShownFailure } from "../link";
import { tellObservers } from "../observers";
import { TOP } from "../tab/frames";
import { lapseWords, refuseLapsed } from "../tab/lapses";
import { ignore } from "../time";
import { newTextLine, toldIn } from "../view/new-text";
import { isNewPage, resultOf, showPage, withinBudget } from "../view/page";
import { showProse } from "../view/prose";
import type { Work } from "../work";
import { check } from "./check";
import { click, clickPoint, clickText, hover } from "./click";
import { assert, wait } from "./conditions";
import { dialog } from "./dialog";
import { drag } from "./drag";
import { Effects } from "./effects";
import { emulate, mock } from "./emulate";
import { extract } from "./extract";
import { handoff } from "./handoff";
import { heeded, remarked, styled } from "./heeded";
import { inspect } from "./inspect";
import { key } from "./key";
import { back, forward, navigate, reload } from "./navigate";
import { pdf, screenshot } from "./picture";
import { type Perform, Running } from "./running";
import { evaluate, tool } from "./scripted";
import { scroll } from "./scroll";
import { select } from "./select";
import { selectText } from "./select-text";
import { type, wentAsKeys } from "./type";
import { moveOn } from "./uncommitted";
import { upload } from "./upload";

const NEW_TEXT_ROOM = 700;
/** Failures after which the page cannot be shown, or must not be. */
const NO_PAGE = /^(dialog_open|page_blocked|page_crashed|tab_closed|load_failed|site_denied|paused|cancelled)$/;

const OPS: Record<Op["op"], Perform> = {
  click: heeded(click),
  click_text: heeded(clickText),
  click_xy: heeded(clickPoint),
  hover: styled(hover),
  drag: heeded(drag),
  select_text: selectText,
  type: heeded(type, wentAsKeys),
  select: remarked(select),
  check: remarked(check),
  key: heeded(key),
  upload: heeded(upload),
  scroll,
  extract,
  tool,
  navigate,
  back,
  forward,
  reload,
  wait,
  assert,
  screenshot,
  pdf,
  inspect,
  dialog,
  eval: evaluate,
  emulate,
  mock,
  handoff,
};

async function runOp(work: Work, op: Op, effects: Effects, steps: Step[]): Promise<void> {
  const running = new Running(work, op, effects);
  const { step } = running;
  const perform: Perform | undefined = OPS[op.op];
  try {
    await effects.startOp(op);
    work.signal.throwIfAborted();
    if (!perform)
      throw new Failure("invalid_params", `this extension is too old for the op ${op.op}; run tabwire install`);
    if (work.tab.closed) throw work.tab.closedFailure();
    // A password manager's menu may have come up since the last op. In a handoff the user needs it.
    if (!work.tab.attached && !opIs(op, "for_user"))
      await (opIs(op, "leaves_page") ? work.tab.attach().catch(ignore) : work.tab.insist());
    refuseLapsed(work.tab.id, work.call);
    if (opIs(op, "commits_field")) await moveOn(running);
    step.text = await perform(running).catch(async (error) => {
      // Waiting in a sign-in popup ends well when it closes.
      if (!opIs(op, "outlasts_tab") || !work.tab.closed || !(await effects.returnFrom(work.tab))) throw error;
      await effects.settle();
      return op.ms === undefined ? perform(running) : "waited";
    });
    // No op discards its page, so this one was cut short, and what it set off may be lost.
    if (work.tab.swapped) throw work.tab.closedFailure();
    if (running.untrusted) step.text += " (input was not trusted: another extension's frame locks the debugger out)";
    step.ok = true;
  } catch (thrown) {
    const error = work.tab.explain(thrown);
    step.text = `${op.op} failed: ${asFailure(error).message}`;
    throw error;
  } finally {
    running.end();
    effects.endOp();
    const lapse = work.tab.closed ? undefined : lapseWords(work.tab.id, work.call);
    if (lapse) effects.notes.push(lapse);
    step.text = work.tab.logs.secrets.unusual([step.text, ...effects.notes].join("; ")).toWellFormed();
    step.target &&= work.tab.logs.secrets.unusual(step.target);
    steps.push(step);
    await running.announce();
    await tellObservers((observer) =>
      observer.afterOp?.(running.action, { ...step, value: undefined, picture: undefined }),
    );
  }
}

const range = (from: number, to: number): string => (from === to ? `op ${from}` : `ops ${from}-${to}`);

function batchFailure(failure: Failure, ops: Op[], steps: Step[]): string {
  const ran = steps.filter((step) => step.ok).length;
  const failed = steps.length > ran;
  if (ops.length === 1 && failed) return failure.message;
  const what = failed ? `op ${steps.length} (${steps.at(-1)?.op}) failed: ${failure.message}` : failure.message;
  const rest = steps.length < ops.length ? `; ${range(steps.length + 1, ops.length)} did not run` : "";
  return `${what}. ${ran ? `${range(1, ran)} ran` : "No op ran before it"}${rest}`.replace(". op", ". Op");
}

/** `bare` is for a tool that is one op, whose reply is just the page. */
export async function runBatch(work: Work, ops: Op[], bare = false): Promise<ActResult> {
  const effects = new Effects(work);
  const steps: Step[] = [];
  const { read, find: sought, text: wantsText } = work.call.args as Pick<NavigateParams, "find" | "read" | "text">;
  const find = sought?.trim() || undefined;
  const began = Date.now();
  let budget = BatchBudgetMS;
  let failure: Failure | undefined;
  try {
    for (const op of ops) {
      if (Date.now() >= work.deadline)
        throw new Failure("limit", "the call's time is up; send the rest in another call");
      if (Date.now() - began > budget)
        throw new Failure("limit", `the batch passed its limit of ${budget / 1000} s; send the rest in another call`);
      budget = Math.max(budget, op.timeout_ms ?? 0, op.ms ?? 0, op.hold_ms ?? 0);
      await runOp(work, op, effects, steps);
    }
  } catch (error) {
    failure = asFailure(error);
  } finally {
    effects.stopListening();
  }

  const lead = steps.flatMap((step, index) => {
    const line = step.ok ? step.text : [`${step.op} failed`, ...effects.notes].join("; ");
    if (bare || (!step.ok && ops.length === 1 && !effects.notes.length)) return bare && /; /.test(line) ? [line] : [];
    // Only a failure refers to ops by their numbers.
    return [failure && ops.length > 1 ? `${index + 1}. ${line}` : line, ...(effects.answers.get(step) ?? [])];
  });
  let changed = effects.changed;
  let page: PageResult | undefined;
  try {
    if (failure && (NO_PAGE.test(failure.kind) || work.tab.swapped)) await effects.report(false).catch(ignore);
    else if (failure && Date.now() >= work.deadline && work.tab.loading.pending.has(TOP)) {
      // A page that is on its way cannot be read in the time that is left.
      await effects.report(false).catch(ignore);
      lead.push("still loading");
    } else if (work.tab.closed) {
      const end = work.tab.swapped ? work.tab.swapWords : `tab ${work.tab.id} has closed`;
      page = resultOf(work, { url: "", title: "" }, [...lead, "page changed", end]);
    } else {
      const reporting = effects.report(!opIs(ops[steps.length - 1], "leaves_page"));
      const reported = Promise.all([reporting, effects.problems()]).then(([report, problems]) => {
        changed = report.changed;
        if (!bare && (effects.page.begun || changed || !failure))
          lead.push(changed ? "page changed" : "page did NOT change");
        const onlyPassed = ops.every((op) => opIs(op, "passes_rows"));
        const texts = report.texts.filter(({ gone, notice }) => !(onlyPassed && gone) || notice);
        const news = newTextLine(texts, Math.min(NEW_TEXT_ROOM, work.maxChars / 3));
        lead.push(...news);
        if (effects.stillLoading) lead.push("still loading");
        lead.push(...problems);
        return { lines: lead, waited: report.waited === true, idle: !changed, told: toldIn(news, report.texts) };
      });
      const text = wantsText ?? (!find && (bare || isNewPage(work)) && "gist");
      if (read && !failure) page = await showProse(work, (await reported).lines, { find });
      else page = await showPage(work, reported, failure ? { text } : { changesOnly: !bare && !find, find, text });
    }
  } catch (error) {
    failure ??= asFailure(work.tab.explain(error));
  }
  if (page && !failure)
    return { ...page, changed, steps, ...(effects.files.paths.length ? { downloads: effects.files.paths } : {}) };
  const cause = failure as Failure;
  const { secrets } = work.tab.logs;
  const text = page?.text ?? withinBudget(secrets.unusual([...work.notes, ...lead].join("\n")), work.maxChars);
  const url = cause instanceof ShownFailure ? cause.data.url : undefined;
  throw new ShownFailure(secrets.unusual(batchFailure(cause, ops, steps)), {
    kind: cause.kind,
    text,
    tabId: work.tab.id,
    steps,
    ...(url ? { url } : {}),
  });
}
