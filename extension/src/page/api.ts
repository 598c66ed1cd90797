// Everything that the worker can ask of a frame.
import type { Point } from "../shared/geometry";
import { aim, dropPoint } from "./act/aim";
import { chooseNative, chosenNative, tickOf } from "./act/choice";
import { dragState, expectDrop, isCanvas, tookDrop } from "./act/drag";
import {
  beginDropdown,
  blurDropdown,
  dropdownOpener,
  isDropdownOpen,
  optionMark,
  otherChoices,
  pickOption,
  refuseOption,
  scrollOptions,
  showsChoice,
  standingOf,
} from "./act/dropdown";
import { beginTyping, checkTyping, contentOf, copied, endTyping, focus, hasFocus, paste, setValue } from "./act/field";
import { armGuard, disarmGuard } from "./act/guard";
import { elementOf, hold, releaseAll } from "./act/handles";
import { lastingSelectorOf, locate, mention } from "./act/locate";
import { finishRow, followRow } from "./act/own-row";
import { scroll } from "./act/scroll";
import { hasScrolledAt, markScrolls } from "./act/scroll-marks";
import { untrustedClick, untrustedKey, untrustedText } from "./act/untrusted";
import { dropStaged, expectFiles, giveStaged, receivedFiles, stageBytes, stageFiles, uploadRoute } from "./act/upload";
import { isPassword } from "./aria/state";
import { documentCalls } from "./document";
import { focusedElement } from "./dom";
import { embeds, frameCalls, frameFacts, frameIdOf } from "./frames";
import { isFrame } from "./model/controls";
import { elementAt } from "./model/hit";
import { forgetLook, walkAsSeen } from "./model/look";
import { forgetWalk } from "./model/walk";
import { readingCalls } from "./read/calls";
import { domSnapshot } from "./record/dom-snapshot";
import { documentToken } from "./token";
import { callTool } from "./tools";
import { viewCalls } from "./views";
import { afterOwnScroll, beforeOwnScroll, beginWatch, dropWatch, endWatch } from "./watch/changes";
import { stopObserving } from "./watch/mutations";
import { beginOp, endOps, nextFrame, quietCalls, tellHook } from "./watch/quiet";

export type { About } from "./document";

function describe(run: string, element: Element | null) {
  if (!element || element === document.body || element === document.documentElement) return undefined;
  const frame = isFrame(element) ? frameFacts(element) : undefined;
  return {
    ...mention(run, element),
    secret: isPassword(element),
    frame,
    embeds: embeds(element),
    handle: hold(element),
  };
}

export const api = {
  ...documentCalls,
  ...viewCalls,
  ...readingCalls,
  ...frameCalls,
  ...quietCalls,
  focused: (run: string) => describe(run, focusedElement()),
  under: (run: string, point: Point) => describe(run, elementAt(point)),

  frameIdOfHeld: (handle: string) => frameIdOf(elementOf(handle)),

  /** Starts an op, and the batch's watch too if this is its first in this frame. */
  begin: (watching: string | undefined, asSeen: boolean) => {
    const texts = watching === documentToken ? undefined : beginWatch(walkAsSeen(asSeen));
    beginOp();
    return { document: documentToken, texts };
  },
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
  followRow,
  finishRow,
  /** Leaves the page as it was found. The refs are kept. */
  standDown: () => {
    endOps();
    dropWatch();
    disarmGuard();
    endTyping();
    stopObserving();
    forgetLook();
    tellHook("remove");
  },

  locate,
  lastingSelectorOf,
  aim,
  dropPoint,
  armGuard: () => armGuard(),
  disarmGuard,
  untrustedClick,
  untrustedKey,
  untrustedText,
  checkTyping,
  focus,
  hasFocus,
  beginTyping,
  endTyping,
  setValue,
  paste,
  copied,
  contentOf,
  tickOf,
  chooseNative,
  chosenNative,
  beginDropdown,
  dropdownOpener,
  pickOption,
  scrollOptions,
  refuseOption,
  isDropdownOpen,
  blurDropdown,
  optionMark,
  otherChoices,
  standingOf,
  showsChoice,
  scroll,
  markScrolls,
  hasScrolledAt,
  dragState,
  expectDrop,
  tookDrop,
  isCanvas,
  uploadRoute,
  expectFiles,
  receivedFiles,
  stageFiles,
  stageBytes,
  giveStaged,
  dropStaged,
  callTool,

  /** A child frame's address is `prefix` and its id; that of a frame with no id is empty. */
  domSnapshot: (handle: string | undefined, prefix: string) =>
    domSnapshot(handle?.startsWith(documentToken) ? elementOf(handle) : undefined, (frame) => {
      const frameId = frameIdOf(frame);
      return frameId === undefined ? "" : prefix + frameId;
    }),
};

export type PageApi = typeof api;
