// The renderings of this frame other than the table: the snapshot and prose. Refs and child
// frames are left as marks for the worker to fill in.
import { frameMark, refMark } from "../shared/marks";
import { elementOf } from "./act/handles";
import { type FrameFacts, frameFacts } from "./frames";
import { type Asking, askAbout, learn } from "./model/listeners";
import { forgetLook } from "./model/look";
import { type Shown, show } from "./model/showing";
import { survey, wasInferred } from "./model/survey";
import { forgetWalk, walk } from "./model/walk";
import { readProse } from "./read/prose";
import { snapshotTree } from "./snapshot/tree";

export interface SnapshotOptions extends Asking {
  root?: string | undefined;
  find?: string | undefined;
  maxChars: number;
}

export interface Snapshot {
  text: string;
  shown: Shown[];
  frames: FrameFacts[];
}

function markingFrames(): { frames: FrameFacts[]; mark: (frame: Element) => string } {
  const frames: FrameFacts[] = [];
  return { frames, mark: (frame) => frameMark(frames.push(frameFacts(frame as HTMLIFrameElement)) - 1) };
}

/** As with `look`, a number asks for listeners to be looked up first. */
export function snapshot(run: string, options: SnapshotOptions): Snapshot | number {
  // What is learnt of listeners here may outdate the table's study.
  forgetLook();
  if (options.heard) learn(options.heard);
  const { unsure } = survey(walk());
  const roots = askAbout(unsure, options);
  if (roots) return roots;
  forgetWalk();
  const elements: Element[] = [];
  const { frames, mark } = markingFrames();
  const text = snapshotTree({
    ...(options.root ? { root: elementOf(options.root) } : {}),
    ...(options.find ? { find: options.find } : {}),
    maxChars: options.maxChars,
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

export function prose(): ReturnType<typeof readProse> & { frames: FrameFacts[] } {
  const { frames, mark } = markingFrames();
  return { ...readProse(mark), frames };
}
