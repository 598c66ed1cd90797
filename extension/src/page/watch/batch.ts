// The beginning of an op and the end of a batch, in one frame.
import { releaseAll } from "../act/handles";
import { walkAsSeen } from "../model/look";
import { forgetWalk } from "../model/walk";
import { documentToken } from "../token";
import { afterOwnScroll, beforeOwnScroll, beginWatch, dropWatch, endWatch } from "./changes";
import { beginOp, endOps, nextFrame } from "./quiet";

export interface Watching {
  /** The document that the batch already watches in this frame. */
  document: string | undefined;
  /** Whether the page is known to be drawn as it was at the last look. */
  asSeen: boolean;
}

export interface Begun {
  document: string;
  /** The text in view, if the watch began with this op. */
  texts: string[] | undefined;
}

/** Starts an op, and the batch's watch too if this is its first in this document. */
export function begin({ document, asSeen }: Watching): Begun {
  const texts = document === documentToken ? undefined : beginWatch(walkAsSeen(asSeen));
  beginOp();
  return { document: documentToken, texts };
}

export const batchCalls = {
  begin,
  beforeOwnScroll,
  afterOwnScroll,
  nextFrame: async () => void (await nextFrame()),
  report: (earlier: string[], unexplained: boolean) => {
    endOps();
    forgetWalk();
    releaseAll();
    return endWatch(earlier, unexplained);
  },
  endOps: () => {
    endOps();
    forgetWalk();
    dropWatch();
  },
};
