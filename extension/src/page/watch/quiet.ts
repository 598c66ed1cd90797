// Waits until this document has done what an op or its own loading set off.

import { DEBOUNCE_MS, HOOK_EVENT, type HookMessage, LONGEST_TIMER_MS } from "../../shared/hook-events";
import { sleep } from "../../shared/sleep";
import { isRendered } from "../dom";
import { DECLARED } from "../model/controls";
import { textOf } from "../read/text";
import { watchActivity } from "./changes";
import { nextDrawing } from "./drawn";

const PATIENT_MS = 1500;
const LONGEST_ANIMATION_MS = 1500;
const LOAD_EVENT_GRACE_MS = 1500;
const BUSY =
  "[aria-busy=true],progress:not([value]),[role=progressbar]:not([aria-valuenow]),.spinner,.loading,.loader,.skeleton";

export interface Quiet {
  /** Whether anything was still pending when the time ran out. */
  busy: boolean;
  /** Whether there was a timer or an animation to wait for. */
  waited: boolean;
  /** Whether the page has started to leave for another document or a download. */
  leaving: boolean;
}

/** The latest op in this document, until the next. `start` is 0 before the first. */
let op = { start: 0, activity: 0, leaving: false, scrolled: false };

/** Returns the hook's yes or no. */
export const tellHook = (message: HookMessage): boolean =>
  !dispatchEvent(new CustomEvent(HOOK_EVENT, { detail: message, cancelable: true }));

/** A tab that is not being drawn gets no frames, so this does not wait long for one. */
export const nextFrame = (): Promise<unknown> => Promise.race([nextDrawing(), sleep(100)]);

/** Resolves once the page's own queued tasks, such as a framework's render, have run. */
export const afterTasks = (): Promise<unknown> =>
  Promise.race([scheduler.postTask(() => {}, { priority: "background" }), sleep(50)]);

export const expectScroll = (): void => {
  op.scrolled = true;
};

function noteNavigation(event: Event): void {
  const { destination } = event as NavigateEvent;
  if (destination.sameDocument || !/^(https?|blob|data|about):/.test(destination.url)) return;
  op.leaving = true;
}

export function beginOp(): void {
  op = { start: performance.now(), activity: watchActivity() ?? 0, leaving: false, scrolled: false };
  tellHook("begin");
  addEventListener("scroll", expectScroll, { capture: true, passive: true });
  window.navigation?.addEventListener("navigate", noteNavigation);
}

export function endOps(): void {
  tellHook("end");
  removeEventListener("scroll", expectScroll, true);
  window.navigation?.removeEventListener("navigate", noteNavigation);
}

/** Animations that the op began and that will end soon. Colour fades move nothing, so they are let run. */
function isAnimating(): boolean {
  return document.getAnimations().some((animation) => {
    if (animation.playState !== "running" || Number(animation.startTime ?? op.start) < op.start - 20) return false;
    if (
      animation instanceof CSSTransition &&
      /color|shadow|outline|fill|stroke|border|filter|decoration|background/.test(animation.transitionProperty)
    )
      return false;
    return Number(animation.effect?.getComputedTiming().endTime) <= LONGEST_ANIMATION_MS;
  });
}

function isLoading(): boolean {
  // A document that was already there when the op began owes its loading to something else, and may never finish.
  if (document.readyState === "complete" || op.start) return false;
  const [timing] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  // Firefox blurs its times, and so may give 1 ms for what has not happened.
  const reached = (time = 0) => (time > Math.max(1, timing?.responseStart ?? 0) ? time : 0);
  // A blank page that a script writes into stays "loading" until the script says otherwise, and few do.
  // Firefox names what it has not fetched "document".
  if (/^(about:blank|document)$/.test(timing?.name ?? "") || reached(timing?.loadEventEnd)) return false;
  const ready = reached(timing?.domContentLoadedEventEnd);
  return (
    document.readyState === "loading" ||
    (timing !== undefined && (!ready || performance.now() - ready < LOAD_EVENT_GRACE_MS))
  );
}

/** Whether the page shows next to nothing, or says that it is working. */
export function looksUnfinished(): boolean {
  if (!document.body || document.getElementsByTagName("*").length > 3000) return false;
  if ([...document.querySelectorAll(BUSY)].some(isRendered)) return true;
  const text = textOf(document.body, { limit: 2000 });
  return (
    /(loading|please wait|saving|searching|working)[^\n]{0,20}(\.\.\.|…)|^loading$|\bredirecting\b|will be (automatically )?(redirected|forwarded)/im.test(
      text,
    ) ||
    (text.length < 80 && !document.querySelector(DECLARED))
  );
}

/** A longer timer is worth waiting for only when the page has nothing to show yet. */
function hasTimers(): boolean {
  if (tellHook(DEBOUNCE_MS)) return true;
  if (!tellHook(LONGEST_TIMER_MS)) return false;
  return looksUnfinished() || (watchActivity() === op.activity && tellHook(PATIENT_MS));
}

export async function quiet(limitMs: number): Promise<Quiet> {
  const end = performance.now() + limitMs;
  // The browser tells of a refresh by the debugger, which is caught up with after any wait.
  let waited = !op.start && document.querySelector("meta[http-equiv=refresh i]") !== null;
  for (let turns = 0; ; turns++) {
    const activity = watchActivity();
    await afterTasks();
    if (op.leaving) {
      op.leaving = false;
      return { busy: true, waited, leaving: true };
    }
    const pending = isLoading() || hasTimers() || isAnimating();
    // What a callback of this turn has posted may still be queued, as after a slow frame.
    const stirred = tellHook("fired") || (activity !== watchActivity() && turns <= 20);
    if (!pending && !op.scrolled && !stirred) return { busy: false, waited, leaving: false };
    if (performance.now() > end) return { busy: true, waited, leaving: false };
    waited ||= pending || op.scrolled;
    if (op.scrolled) {
      // Scroll handlers and lazy lists act in the frames that follow.
      op.scrolled = false;
      await nextFrame();
      await nextFrame();
    } else if (pending) await sleep(5);
  }
}

export const quietCalls = { quiet, looksUnfinished };
