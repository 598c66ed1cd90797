// Everything that the worker can ask of a frame.
import type { Point } from "../shared/geometry";
import { endExchange, exchangeCalls } from "./act/exchange";
import { leaveField } from "./act/focus";
import { elementOf } from "./act/handles";
import { describe, lastingSelectorOf, locate } from "./act/locate";
import { hasScrolledAt, markScrolls } from "./act/scroll-marks";
import { documentCalls } from "./document";
import { focusedElement } from "./dom";
import { pagerState } from "./extract/pager";
import { frameCalls, frameIdOf } from "./frames";
import { inspect } from "./inspect";
import { elementAt } from "./model/hit";
import { forgetLook } from "./model/look";
import { sceneryCalls } from "./picture/scenery";
import { stageCalls } from "./picture/stage";
import { readingCalls } from "./read/calls";
import { domSnapshot } from "./record/dom-snapshot";
import { ownLoad } from "./record/own-load";
import { undoAll } from "./stand-down";
import { documentToken } from "./token";
import { callTool } from "./tools";
import { viewCalls } from "./views";
import { batchCalls } from "./watch/batch";
import { stopObserving } from "./watch/mutations";
import { quietCalls, tellHook } from "./watch/quiet";
import { vitals } from "./watch/vitals";

export type { About } from "./document";

export const api = {
  ...documentCalls,
  ...viewCalls,
  ...readingCalls,
  ...frameCalls,
  ...quietCalls,
  ...batchCalls,
  ...exchangeCalls,
  ...stageCalls,
  ...sceneryCalls,
  inspect,
  locate,
  lastingSelectorOf,
  focused: (run: string) => describe(run, focusedElement()),
  under: (run: string, point: Point) => describe(run, elementAt(point)),
  frameIdOfHeld: (handle: string) => frameIdOf(elementOf(handle)),
  leaveField,
  markScrolls,
  hasScrolledAt,
  callTool,
  vitals,
  pagerState,

  /** Leaves the page as it was found. The refs are kept. */
  standDown: () => {
    batchCalls.endOps();
    endExchange();
    stopObserving();
    forgetLook();
    undoAll();
    tellHook("remove");
  },

  ownLoad,

  /** A child frame's address is `prefix` and its id; that of a frame with no id is empty. */
  domSnapshot: (handle: string | undefined, prefix: string, editedSheets: string[] | "unknown") =>
    domSnapshot(
      handle?.startsWith(documentToken) ? elementOf(handle) : undefined,
      (frame) => {
        const frameId = frameIdOf(frame);
        return frameId === undefined ? "" : prefix + frameId;
      },
      editedSheets,
    ),
};

export type PageApi = typeof api;
