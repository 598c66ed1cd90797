// Records the tabs of runs that ask for a trace or a video.

import type { LinkCall, LinkRecordFlushParams, Op, RecordedAction, RecordedSnapshot } from "../../protocol.gen";
import type { Point } from "../../shared/geometry";
import type { Action, Observer } from "../observers";
import { openOffscreen } from "../offscreen";
import { TOP } from "../tab/frames";
import type { Tab } from "../tab/tab";
import { ignore, within } from "../time";
import { watchFirstLoads } from "./first-load";
import { report, reported, track } from "./report";
import { TabRecording } from "./tab-recording";

/** How long recording may hold up a call or a flush when the page does not answer. */
const PATIENCE_MS = 4000;

const recordings = new Map<Tab, TabRecording>();
/** Runs of which the service wants no more. */
const stoppedRuns = new Set<string>();
const points = new WeakMap<Action, Point>();

const patiently = (work: Promise<unknown>) => within(PATIENCE_MS, work.catch(ignore), ignore);
const isTraced = (call: LinkCall) => !!call.trace && !stoppedRuns.has(call.run);

/** Starts the tab's recording if need be. The driver can drop and return in the middle of a call. */
async function follow(tab: Tab, call: LinkCall): Promise<void> {
  if (call.trace) watchFirstLoads(isTraced);
  if (call.video) await openOffscreen();
  if (recordings.get(tab)?.call.run !== call.run) stop(tab);
  const running = recordings.get(tab);
  if (running) running.call = call;
  if (running || !tab.attached || !(call.trace || call.video) || stoppedRuns.has(call.run)) return;
  const recording = new TabRecording(tab, call, () => stop(tab));
  recordings.set(tab, recording);
  const starting = patiently(recording.start());
  // A call must name an open dialog at once, and the page answers nothing until it closes.
  if (!tab.dialogs.open) await starting;
}

function stop(tab: Tab): void {
  const recording = recordings.get(tab);
  recordings.delete(tab);
  if (recording) track(recording.call.run, recording.stop());
}

const tabsOf = (run: string) => [...recordings].filter(([, recording]) => recording.call.run === run);

function reportAction(action: Action, outcome: Partial<RecordedAction> = {}): void {
  const { id, call, tab, secret } = action;
  const recorded = { id, op: action.op as Op, secret, ...outcome };
  report({ run: call.run, tab: tab.id }, { time: Date.now(), action: recorded });
  recordings.get(tab)?.filmstrip?.stir();
}

async function snapshot({ id, call, tab, target }: Action, phase: RecordedSnapshot["phase"]): Promise<void> {
  const prefix = `frame@${tab.id}-`;
  const frames = await tab.frames.introduceAll();
  const editedSheets = await tab.driver.sheets.edited();
  await Promise.allSettled(
    frames.map(async (frame) => {
      const handle = target?.frame === frame ? target.handle : undefined;
      const dom = await tab.frames.call(frame, "domSnapshot", handle, `/snapshot/${prefix}`, editedSheets);
      const taken = { action: id, phase, frame: prefix + frame, main: frame === TOP, dom };
      report({ run: call.run, tab: tab.id }, { time: Date.now(), snapshot: taken });
    }),
  );
}

export const recorder: Observer = {
  callStarted: follow,

  async beforeOp(action) {
    await follow(action.tab, action.call);
    if (!isTraced(action.call)) return;
    reportAction(action);
    await patiently(snapshot(action, "before"));
  },

  // No snapshot here: a pause between the hit test and the click would let the page move.
  async input(action, point) {
    points.set(action, point);
  },

  async afterOp(action, step) {
    const { tab, call } = action;
    await follow(tab, call);
    const recording = recordings.get(tab);
    const traced = isTraced(call);
    if (traced && recording) await patiently(recording.collectEarlier());
    if (traced) await patiently(snapshot(action, "after"));
    // The service must know a password before it gets a title, to keep it out of the video's caption.
    if (traced || (recording && (action.secret || step.secret)))
      reportAction(action, { step, point: points.get(action) });
    if (recording) await patiently(recording.readTitle());
  },

  runEnded(run) {
    for (const [tab] of tabsOf(run)) stop(tab);
    stoppedRuns.delete(run);
  },

  disconnected() {
    for (const tab of recordings.keys()) stop(tab);
    stoppedRuns.clear();
  },
};

export async function flushRecordings({ run, stop: last }: LinkRecordFlushParams): Promise<void> {
  await patiently(Promise.all(tabsOf(run).map(([, recording]) => recording.flush())));
  if (last) {
    stoppedRuns.add(run);
    for (const [tab] of tabsOf(run)) stop(tab);
  }
  await patiently(reported(run));
}
