// The renderings of this frame's controls: the table and the snapshot. Refs and child
// frames are left as marks for the worker to fill in.

import { refMark } from "../shared/marks";
import { elementOf } from "./act/handles";
import { about } from "./document";
import { type FrameFacts, markingFrames } from "./frames";
import { type Asking, askAbout, asksWholeDocument, learn } from "./model/listeners";
import { forgetLook, type LookOptions, look } from "./model/look";
import { confirmShown, type Shown, show } from "./model/showing";
import { survey, wasInferred } from "./model/survey";
import { forgetWalk, walk } from "./model/walk";
import { shownSelection } from "./selection";
import { judgingOnce } from "./sight/visibility";
import { snapshotTree } from "./snapshot/tree";
import { documentToken } from "./token";
import { toolLines } from "./tools";

interface SnapshotOptions extends Asking {
  root?: string | undefined;
  find?: string | undefined;
  maxChars: number;
}

interface Snapshot {
  text: string;
  shown: Shown[];
  frames: FrameFacts[];
}

/** As with `look`, a number asks for listeners to be looked up first. */
function snapshot(run: string, options: SnapshotOptions): Snapshot | number {
  // What is learnt of listeners here may outdate the table's study.
  forgetLook();
  if (options.heard) learn(options.heard);
  const walked = walk();
  const { unsure } = survey(walked);
  const roots = askAbout(unsure, options);
  if (roots) return roots;
  forgetWalk();
  const elements: Element[] = [];
  const { frames, mark } = markingFrames();
  const text = snapshotTree({
    root: options.root ? elementOf(options.root) : undefined,
    find: options.find,
    maxChars: options.maxChars,
    walked,
    isControl: wasInferred,
    refMark: (element) => refMark(elements.push(element) - 1),
    frameMark: mark,
  });
  return {
    text,
    frames,
    shown: show(run, elements).map(({ showing, index, ref, current }) => ({ showing, index, ref, current })),
  };
}

function withAbout<T extends object>(answer: T | number) {
  return typeof answer === "number"
    ? { document: documentToken, roots: answer, whole: asksWholeDocument() }
    : { ...answer, ...about(), selected: shownSelection() };
}

export const viewCalls = {
  look: async (run: string, options: LookOptions) => {
    const tools = window === top ? await toolLines() : [];
    const answer = judgingOnce(() => look(run, options));
    return withAbout(typeof answer === "number" ? answer : { ...answer, tools });
  },
  snapshot: (run: string, options: SnapshotOptions) => withAbout(judgingOnce(() => snapshot(run, options))),
  confirmShown,
};
