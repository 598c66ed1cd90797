// Looks into a tab's frames and joins what they show, in the top viewport's coordinates.

import type { About } from "../../page/api";
import type { FrameFacts } from "../../page/frames";
import type { RankedLine } from "../../page/model/gist";
import type { Asking } from "../../page/model/listeners";
import type { ChildFrame, LookOptions, Row } from "../../page/model/look";
import {
  type Box,
  boxInward,
  boxOutward,
  intersect,
  isEmpty,
  nest,
  type Placement,
  type Point,
  pointInward,
  pointOutward,
  UNMOVED,
} from "../../shared/geometry";
import { siteAllowed } from "../sites";
import { DocumentGone, ShowsPdf, skipFrame, skipFrameNoting, TOP, Unreadable } from "../tab/frames";
import { sleep } from "../time";
import type { Work } from "../work";
import { frameName, memoryOf } from "./refs";

const MOST_WATCHED_OUT_OF_VIEW = 8;

/** A frame that a reading went into. */
export interface Entered {
  frame: number;
  inView: boolean;
}

/** Notes the frames in which the next op's changes are to be looked for. */
export function watchFrames(work: Work, entered: Entered[]): void {
  const outOfView = entered.filter(({ inView }) => !inView).slice(0, MOST_WATCHED_OUT_OF_VIEW);
  const watched = [...entered.filter(({ inView }) => inView), ...outOfView];
  memoryOf(work).frames = [...new Set(watched.map(({ frame }) => frame))];
}

export interface Placed {
  frame: number;
  shown: Row;
  /** The name and host of the cross-origin frame that it lies in. */
  group: { name: string; host: string } | undefined;
}

export interface Sight {
  about: About;
  scroll: [number, number];
  tools: string[];
  selected: string;
  rows: Placed[];
  more: number;
  lists: string[];
  lines: RankedLine[];
  /** Frames that show but could not be read. */
  closed: { host: string }[];
  /** How many frames did not answer in time. */
  silent: number;
}

export const BLANK: About = {
  document: "",
  url: "about:blank",
  origin: "null",
  title: "",
  left: 0,
  top: 0,
  width: 0,
  height: 0,
  scrollX: 0,
  scrollY: 0,
};

export const screenOf = ({ left, top, width, height }: About): Box => ({
  left,
  top,
  right: left + width,
  bottom: top + height,
});

/** Reads again when the page is replaced in the middle of a reading. */
export async function steadily<T>(work: Work, read: () => Promise<T>): Promise<T> {
  for (let tries = 0; ; tries++) {
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof DocumentGone) || tries === 8) throw error;
      await sleep(20 * tries);
      work.signal.throwIfAborted();
      await work.tab.frames.callFor(3000, TOP, "quiet", 3000).catch(skipFrame);
    }
  }
}

/** For a `catch`: what a blank page, which no script can enter, would have answered. */
export const ifBlank =
  <T>(answer: T) =>
  (error: unknown): T => {
    if (error instanceof Unreadable && error.blank) return answer;
    throw error;
  };

/** For a `catch`: what is known of such a page, or of a PDF in a closed viewer. */
export const aboutClosed = (error: unknown): About =>
  ifBlank(error instanceof ShowsPdf ? { ...BLANK, ...error.about, pdf: true } : BLANK)(error);

/** Asks again once the child frames have introduced themselves, if any had not. */
export async function knowingFrames<T>(
  work: Work,
  frame: number,
  ask: () => Promise<T>,
  framesOf: (answer: T) => FrameFacts[],
): Promise<T> {
  const answer = await ask();
  if (framesOf(answer).every((child) => child.frameId !== undefined)) return answer;
  await work.tab.frames.introduce(frame);
  return ask();
}

const isFrameFacts = (item: Row | ChildFrame): item is ChildFrame => "at" in item;

/** The frame line that a child's rows come under: its own, unless it is of one origin with its parent. */
export function groupOf(work: Work, frame: number, own: About, parent: About, outer: Placed["group"]): Placed["group"] {
  if (own.origin === parent.origin && own.origin !== "null") return outer;
  return { name: frameName(work.tab, frame), host: URL.parse(own.url)?.host || "sandboxed" };
}

export interface GatherOptions {
  find?: string | undefined;
  text?: LookOptions["text"];
  /** Set when the call has done nothing to the page, which may then be as it was last seen. */
  mayRepeat?: boolean;
}

export async function gather(work: Work, { find, text, mayRepeat = false }: GatherOptions = {}): Promise<Sight> {
  const entered: Entered[] = [];
  const mayEnter = ({ host }: FrameFacts) => !host || siteAllowed(work.call, `http://${host}`);

  async function lookInto(
    frame: number,
    at: Placement,
    view?: Box,
    parent?: { about: About; group: Placed["group"]; opening: ChildFrame["opening"] },
  ): Promise<Sight> {
    const { tab, call } = work;
    const look = (asking: Asking, again = false) =>
      tab.frames.call(frame, "look", call.run, {
        find,
        text,
        ...asking,
        again,
        opening: parent?.opening,
        view: view && boxInward(view, at),
      });
    const ask = () =>
      tab.driver.listeners.reading(frame, (asking) =>
        frame === TOP && asking.ask !== "never"
          ? tab.driver.rendering.looking(mayRepeat, (again) => look(asking, again))
          : look(asking),
      );
    const { items, more, lists, scroll, lines, tools, selected, repeated, slight, ...about } = await knowingFrames(
      work,
      frame,
      ask,
      (look) => look.items.filter(isFrameFacts),
    );
    if (frame === TOP) memoryOf(work).slight = slight;
    const group = parent && groupOf(work, frame, about, parent.about, parent.group);
    const topView = view ?? screenOf(about);
    const sight: Sight = { about, scroll, tools, selected, rows: [], more, lists, lines, closed: [], silent: 0 };
    const unanswered = new Set<ChildFrame>();
    const children = await Promise.all(items.map((item) => (isFrameFacts(item) ? lookIntoChild(item) : undefined)));

    async function lookIntoChild(facts: ChildFrame): Promise<Sight | undefined> {
      const { frameId, at: inner, overlaid, box, opening } = facts;
      if (frameId === undefined) {
        if (tab.frames.withSilentChild.has(frame) && mayEnter(facts)) unanswered.add(facts);
        return undefined;
      }
      const own = boxOutward(box, at);
      entered.push({ frame: frameId, inView: !isEmpty(intersect(own, topView)) });
      const child = await lookInto(frameId, nest(inner, at), topView, { about, group, opening }).catch(
        skipFrameNoting(() => unanswered.add(facts)),
      );
      const tested = child?.rows.map((row) => row.shown).filter((row) => row.point) ?? [];
      for (const row of tested) row.box = intersect(row.box, own);
      if (overlaid && tested.length) {
        const points = tested.map(({ point }) => pointInward(point as Point, at));
        const lands = await work.tab.frames.call(frame, "landsOnFrame", frameId, points);
        for (const [index, row] of tested.entries()) row.covered ||= !lands[index];
      }
      return child;
    }

    for (const [index, item] of items.entries()) {
      const child = children[index];
      if (!isFrameFacts(item)) {
        sight.rows.push({
          frame,
          group,
          shown: { ...item, box: boxOutward(item.box, at), point: item.point && pointOutward(item.point, at) },
        });
      } else if (child) {
        sight.more += child.more;
        sight.silent += child.silent;
        sight.selected ||= child.selected;
        for (const part of ["rows", "lists", "lines", "closed"] as const) sight[part].push(...(child[part] as never[]));
      } else if (find || !isEmpty(item.box)) {
        if (unanswered.has(item)) sight.silent++;
        else sight.closed.push({ host: mayEnter(item) ? item.host : "(denied site)" });
      }
    }
    return sight;
  }

  const sight = await steadily(work, () => lookInto(TOP, UNMOVED)).catch(
    (error): Sight => ({
      about: aboutClosed(error),
      scroll: [0, 0],
      tools: [],
      selected: "",
      rows: [],
      more: 0,
      lists: [],
      lines: [],
      closed: [],
      silent: 0,
    }),
  );
  watchFrames(work, entered);
  return sight;
}
