// Runs the page's timers and animation frames on time in a background tab. Each is also given to the browser,
// whose id it keeps and which takes over when the hook goes. Whichever clock is first runs it.
import { apply, replace } from "../patch";
import { isReallyHidden } from "./front";
import { isDriven, withLiaison } from "./liaison";
import { standsStill } from "./standstill";

/** A second's delay is nothing to a longer timer. */
const LONGEST_PACED_MS = 30_000;
const FRAME_MS = 16;
const IDLE_MS = 4;
const IDLE_PERIOD_MS = 10;
/** As the standard has it, timers nested deeper than this wait a little. */
const NESTING = { deepest: 5, ms: 4 };

type Callback = (...args: unknown[]) => unknown;

const now = performance.now.bind(performance);
const { queueMicrotask } = window;
const [timers, frames, idlers] = [new Set<unknown>(), new Set<unknown>(), new Set<unknown>()];
let depth = 0;
/** Set while a timer is handed on, perhaps to the functions of an earlier hook. */
let handing = false;

function at(time: number, run: () => void): void {
  const due = () => {
    if (standsStill()) return at(now() + FRAME_MS, run);
    try {
      run();
    } catch (error) {
      // Not by `reportError`, which is the name of many a page's own function.
      queueMicrotask(() => {
        throw error;
      });
    }
  };
  if (isDriven()) withLiaison((liaison) => liaison.at(time, due));
}

/** Replaces a function that sets a callback going, and the one that cancels it. */
function pace(
  [set, clear]: [string, string],
  pending: Set<unknown>,
  start: (callback: Callback, args: unknown[], give: (run: Callback) => unknown, cancel: Callback) => unknown,
): void {
  const cancel = (Reflect.get(window, clear) as Callback).bind(window);
  replace(window, set, (native, self, args) => {
    const [callback, ...rest] = args;
    if (typeof callback !== "function" || handing || !isDriven()) return apply(native, self, args);
    const give = (run: Callback) => {
      handing = true;
      try {
        const id = apply(native, self, [run, ...rest]);
        pending.add(id);
        return id;
      } finally {
        handing = false;
      }
    };
    return start(callback as Callback, rest, give, cancel);
  });
  replace(window, clear, (native, self, args) => {
    pending.delete(Number(args[0]));
    return apply(native, self, args);
  });
}

function paceTimers(set: string, clear: string, repeats: boolean): void {
  pace([set, clear], timers, (callback, [delay, ...args], give, cancel) => {
    const ms = Math.max(0, Number(delay) | 0);
    let level = depth;
    let due = 0;
    const plan = () => {
      const time = now() + (level++ > NESTING.deepest ? Math.max(ms, NESTING.ms) : ms);
      due = time;
      if (ms <= LONGEST_PACED_MS) at(time, () => due === time && timers.has(id) && isDriven() && run());
    };
    const run = () => {
      if (!repeats) cancel(id);
      if (!repeats) timers.delete(id);
      depth = level;
      if (repeats) plan();
      try {
        apply(callback, window, args);
      } finally {
        depth = 0;
      }
    };
    const id = give(() => (!repeats || ms > LONGEST_PACED_MS || now() >= due || !isDriven()) && run());
    plan();
    return id;
  });
}

function paceOnce(names: [string, string], pending: Set<unknown>, when: () => number, given: (due: number) => unknown) {
  pace(names, pending, (callback, _, give, cancel) => {
    const run = (argument: unknown) => {
      pending.delete(id);
      cancel(id);
      callback(argument);
    };
    const id = give(run);
    const due = when();
    if (isReallyHidden()) at(due, () => pending.has(id) && isDriven() && run(given(due)));
    return id;
  });
}

function idlePeriod(): IdleDeadline {
  const end = now() + IDLE_PERIOD_MS;
  return { didTimeout: false, timeRemaining: () => Math.max(0, end - now()) };
}

export function keepPace(): void {
  paceTimers("setTimeout", "clearTimeout", false);
  paceTimers("setInterval", "clearInterval", true);
  const nextFrame = () => (Math.floor(now() / FRAME_MS) + 1) * FRAME_MS;
  paceOnce(["requestAnimationFrame", "cancelAnimationFrame"], frames, nextFrame, (due) => due);
  paceOnce(["requestIdleCallback", "cancelIdleCallback"], idlers, () => now() + IDLE_MS, idlePeriod);
}
