// Ref numbers: giving out new ones, and remembering which frame has which.

import type { About } from "../../page/api";
import type { Shown } from "../../page/model/showing";
import { WrittenRefPattern } from "../../protocol.gen";
import { cached } from "../../shared/cached";
import type { Point } from "../../shared/geometry";
import { TOP } from "../tab/frames";
import type { Tab } from "../tab/tab";
import { ignore } from "../time";
import type { Work } from "../work";
import type { ShownTable } from "./change";
import { takeNumbers } from "./numbers";

const MOST_REMEMBERED = 5000;
const WRITTEN_REF = new RegExp(`^${WrittenRefPattern}$`, "i");

/** What the points of a picture mean. */
export interface Pictured extends Pick<About, "document" | "scrollX" | "scrollY" | "width" | "height"> {
  /** A point of the screen is `origin` plus the picture's point times `scale`. */
  origin: Point;
  scale: number;
  size: { width: number; height: number };
  /** Set if the page was scrolled or changed for the picture, so that none of its points can be used. */
  altered: boolean;
  /** The call that took it, if it is framed unlike the one before. */
  unseenIn?: string;
}

/** What a run was last shown of a tab. */
interface Memory {
  frameOfRef: Map<number, number>;
  /** The child frames that showed, which an op may change. */
  frames: number[];
  /** Whether walking the top document again costs less than asking if it has changed. */
  slight?: boolean;
  /** The last table, or snapshot. */
  table?: ShownTable | undefined;
  /** The tab's count of documents when it was last shown a page whole. */
  seenLoad?: number;
  screenshot?: Pictured;
}

const memories = new WeakMap<Tab, Map<string, Memory>>();
const frameNames = new WeakMap<Tab, Map<number, string>>();

export function memoryOf({ tab, call }: Work): Memory {
  const runs = cached(memories, tab, () => new Map());
  return cached(runs, call.run, () => ({ frameOfRef: new Map(), frames: [] }));
}

export const forgetRun = (tab: Tab, run: string): unknown => memories.get(tab)?.delete(run);

/** The top frame is the first, so the others are f2, f3 and so on. */
export function frameName(tab: Tab, frame: number): string {
  const names = cached(frameNames, tab, () => new Map());
  return cached(names, frame, () => `f${names.size + 2}`);
}

/** Gives a number to each item that has none, and tells its frame that the agent has now seen it. */
export async function giveRefs(work: Work, items: { frame: number; shown: Shown }[]): Promise<void> {
  const { run } = work.call;
  const fresh = items.filter(({ shown }) => !shown.ref);
  const numbers = await takeNumbers(run, fresh.length);
  for (const [index, { shown }] of fresh.entries()) shown.ref = numbers[index] as number;
  const { frameOfRef } = memoryOf(work);
  if (frameOfRef.size > MOST_REMEMBERED) frameOfRef.clear();
  for (const { frame, shown } of items) if (frame !== TOP) frameOfRef.set(shown.ref, frame);
  const outdated = items.filter(({ shown }) => !shown.current);
  for (const [frame, changed] of Map.groupBy(outdated, (item) => item.frame)) {
    const refs = changed.map(({ shown }): [number, number] => [shown.index, shown.ref]);
    work.tab.frames.call(frame, "confirmShown", run, changed[0]?.shown.showing ?? "", refs).catch(ignore);
  }
}

/** A ref's number. The frame before it is only a courtesy, since no number is used twice. */
export function refNumber(ref: string): number | undefined {
  const match = WRITTEN_REF.exec(ref);
  return match ? Number(match[1]) : undefined;
}
