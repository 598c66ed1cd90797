// Tells which of the page's timers an op set off.
import { DEBOUNCE_MS, LONGEST_TIMER_MS, MOVES_ON_MS } from "../shared/hook-events";
import { mayLeave } from "./leaving";
import { apply, quietly, replace } from "./patch";
import type { Reporter } from "./reporter";

const LONGEST_CHAIN_MS = 1500;
const LONGEST_ANIMATION_MS = 800;
/** A framework steps a transition through several frames, each asked for by a render and with the same callback. */
const MOST_FRAMES = 12;
const MOST_FIRINGS = 3;
const MOST_IN_SERIES = 20;
const INPUT_EVENT =
  /^(pointer|mouse|key|drag|focus)|^(click|dblclick|contextmenu|(before)?input|change|submit|drop|blur|paste)$/;

interface Timer {
  delay: number;
  /** Tells one loop from another: the delay and the callback's text. */
  signature: string;
  /** How often it may fire before it counts as a loop. */
  mostFirings: number;
  awaited: boolean;
  /** Whether its chain of callbacks began in an input event, and when it began. */
  fromInput: boolean;
  since: number;
  depth: number;
  /** Whether it looks as if it takes the page elsewhere. */
  leaves: boolean;
}

type Callback = (...args: unknown[]) => unknown;
type Phase = "load" | "op" | "idle";

export interface Timers {
  phase(): Phase;
  enter(phase: Phase): void;
  /** Whether a timer of at most this delay, or one that leaves the page, is still awaited. */
  awaits(longest: number): boolean;
  /** Whether an awaited timer has fired since this was last asked. */
  hasFired(): boolean;
  /** Counts other work as a timer of that delay, until the returned function is called. None is, if it is not awaited. */
  wait(name: string, delay: number): (() => void) | undefined;
}

export function trackTimers(reporter: Reporter): Timers {
  const sourceOf = Function.prototype.toString;
  const now = performance.now.bind(performance);
  const pending = new Map<number | Timer, Timer>();
  const firings = new Map<string, number>();
  const leaving = new Set<number>();
  const loops = new Set<string>();
  let phase: Phase = document.readyState === "loading" ? "load" : "idle";
  let running: Timer | undefined;
  let fired = false;

  function plan(kind: string, callback: Callback, delay: number, mostFirings = MOST_FIRINGS): Timer {
    const signature = `${kind}${delay}${(apply(sourceOf, callback, []) as string).slice(0, 160)}`;
    const inInput = phase === "op" && INPUT_EVENT.test(window.event?.type ?? "");
    const timer: Timer = {
      delay,
      signature,
      mostFirings: kind === "requestAnimationFrame" && phase !== "load" ? MOST_FRAMES : mostFirings,
      awaited: false,
      fromInput: inInput || (running?.fromInput ?? false),
      since: running?.since ?? now(),
      depth: (running?.depth ?? 0) + 1,
      leaves: delay > DEBOUNCE_MS && delay <= MOVES_ON_MS && mayLeave(callback),
    };
    timer.awaited =
      phase !== "idle" &&
      delay <= LONGEST_TIMER_MS &&
      (running ? goesOn(kind, timer, running) : inInput || isNew(kind, timer));
    return timer;
  }

  function isNew(kind: string, { signature, delay, mostFirings }: Timer): boolean {
    if (loops.has(signature) || (kind === "setInterval" && phase === "load")) return false;
    const count = firings.get(signature) ?? 0;
    return count < mostFirings && count * delay < DEBOUNCE_MS;
  }

  function goesOn(kind: string, timer: Timer, parent: Timer): boolean {
    if (!parent.awaited) return false;
    const age = now() - timer.since;
    if (kind === "requestAnimationFrame") return timer.fromInput ? age < LONGEST_ANIMATION_MS : timer.depth <= 3;
    // A timer that sets itself again is a clock, unless it is stepping quickly through some work.
    if (timer.signature === parent.signature) return timer.fromInput && timer.delay <= 50 && age < LONGEST_ANIMATION_MS;
    return age < LONGEST_CHAIN_MS && isNew(kind, timer);
  }

  function noteFiring({ signature, mostFirings }: Timer): void {
    if (firings.size > 500) firings.clear();
    if (loops.size > 500) loops.clear();
    const count = (firings.get(signature) ?? 0) + 1;
    firings.set(signature, count);
    if (phase === "idle" && count >= mostFirings) loops.add(signature);
  }

  /** An interval is taken for a countdown, whose end is not known. */
  function noteLeaving(id: number, delay: number, repeats: boolean): void {
    if (leaving.size > 100) leaving.clear();
    leaving.add(id);
    reporter.tell({ timer: id, ms: repeats ? MOVES_ON_MS : delay, repeats });
  }

  function noteEnded(id: number): void {
    if (leaving.delete(id)) reporter.tell({ timer: id });
  }

  function track(set: string, clear: string, sign: 1 | -1): void {
    replace(window, set, (native, _, args) => {
      const callback = args[0] as Callback;
      let timer: Timer;
      try {
        timer = plan(set, callback, Number(args[1]) || 0);
      } catch {
        // Not a function, or the page broke a built-in: its timer must run all the same.
        const id = apply(native, window, args) as number;
        const delay = Number(args[1]) || 0;
        quietly(() => delay <= MOVES_ON_MS && mayLeave(callback) && noteLeaving(id, delay, set === "setInterval"));
        return id;
      }
      const tracked = function (this: unknown, ...args: unknown[]) {
        const stepping = set === "setInterval" && timer.fromInput && timer.delay <= 50;
        quietly(() => {
          timer.awaited = pending.has(sign * id);
          fired ||= timer.awaited;
          if (!stepping || now() - timer.since > LONGEST_ANIMATION_MS) pending.delete(sign * id);
          noteFiring(timer);
          if (set !== "setInterval") noteEnded(sign * id);
        });
        running = timer;
        try {
          return apply(callback, this, args);
        } finally {
          running = undefined;
        }
      };
      args[0] = tracked;
      const id = apply(native, window, args) as number;
      if (timer.awaited) quietly(() => pending.set(sign * id, timer));
      if (timer.leaves) quietly(() => noteLeaving(id, timer.delay, set === "setInterval" || timer.depth > 1));
      return id;
    });
    replace(window, clear, (native, _, args) => {
      quietly(() => {
        pending.delete(sign * Number(args[0]));
        noteEnded(sign * Number(args[0]));
      });
      return apply(native, window, args);
    });
  }

  track("setTimeout", "clearTimeout", 1);
  track("setInterval", "clearInterval", 1);
  // Frame ids are a sequence of their own, so they are kept apart by their sign.
  track("requestAnimationFrame", "cancelAnimationFrame", -1);

  return {
    phase: () => phase,
    enter(next) {
      phase = next;
      pending.clear();
      firings.clear();
      fired = false;
    },
    hasFired() {
      const answer = fired;
      fired = false;
      return answer;
    },
    awaits: (longest) => [...pending.values()].some((timer) => timer.delay <= longest || timer.leaves),
    wait(name, delay) {
      // Its delay is a limit, not time that it will take, so a series of them is not cut short by that.
      const timer = { ...plan(name, () => {}, 0, MOST_IN_SERIES), delay };
      if (!timer.awaited) return undefined;
      pending.set(timer, timer);
      return () => void (pending.delete(timer) && noteFiring(timer));
    },
  };
}
