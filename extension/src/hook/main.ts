// Runs in the page's own world while a tab is driven, to tell which timers an op set off.
// A page can fool it, which changes how long we wait and nothing else.
import { DEBOUNCE_MS, HOOK_EVENT, type HookMessage, LONGEST_TIMER_MS } from "../shared/hook-events";

const LONGEST_CHAIN_MS = 1500;
const LONGEST_ANIMATION_MS = 800;
const INPUT_EVENT =
  /^(pointer|mouse|key|drag|focus)|^(click|dblclick|contextmenu|(before)?input|change|submit|drop|blur|paste)$/;

interface Timer {
  delay: number;
  /** Tells one loop from another: the delay and the callback's text. */
  signature: string;
  awaited: boolean;
  /** Whether its chain of callbacks began in an input event, and when it began. */
  fromInput: boolean;
  since: number;
  depth: number;
}

type Callback = (...args: unknown[]) => unknown;
type Scheduler = (callback: Callback, ...rest: unknown[]) => number;

function install(): void {
  const { apply } = Reflect;
  const sourceOf = Function.prototype.toString;
  const now = performance.now.bind(performance);
  const pending = new Map<number, Timer>();
  const firings = new Map<string, number>();
  const loops = new Set<string>();
  const undo: (() => void)[] = [];
  let phase: "load" | "op" | "idle" = document.readyState === "loading" ? "load" : "idle";
  let running: Timer | undefined;

  function plan(kind: string, callback: Callback, delay: number): Timer {
    const signature = `${kind}${delay}${(apply(sourceOf, callback, []) as string).slice(0, 160)}`;
    const inInput = phase === "op" && INPUT_EVENT.test(window.event?.type ?? "");
    const timer: Timer = {
      delay,
      signature,
      awaited: false,
      fromInput: inInput || (running?.fromInput ?? false),
      since: running?.since ?? now(),
      depth: (running?.depth ?? 0) + 1,
    };
    timer.awaited =
      phase !== "idle" &&
      delay <= LONGEST_TIMER_MS &&
      (running ? goesOn(kind, timer, running) : inInput || isNew(kind, timer));
    return timer;
  }

  function isNew(kind: string, { signature, delay }: Timer): boolean {
    if (loops.has(signature) || (kind === "setInterval" && phase === "load")) return false;
    const fired = firings.get(signature) ?? 0;
    return fired < 3 && fired * delay < DEBOUNCE_MS;
  }

  function goesOn(kind: string, timer: Timer, parent: Timer): boolean {
    if (!parent.awaited) return false;
    const age = now() - timer.since;
    if (kind === "requestAnimationFrame") return timer.fromInput ? age < LONGEST_ANIMATION_MS : timer.depth <= 3;
    // A timer that sets itself again is a clock, unless it is stepping quickly through some work.
    if (timer.signature === parent.signature) return timer.fromInput && timer.delay <= 50 && age < LONGEST_ANIMATION_MS;
    return age < LONGEST_CHAIN_MS && isNew(kind, timer);
  }

  function noteFiring({ signature }: Timer): void {
    if (firings.size > 500) firings.clear();
    if (loops.size > 500) loops.clear();
    const fired = (firings.get(signature) ?? 0) + 1;
    firings.set(signature, fired);
    if (phase === "idle" && fired >= 3) loops.add(signature);
  }

  function replace(name: string, wrap: (native: Scheduler) => Scheduler): void {
    const scope = window as unknown as Record<string, Scheduler>;
    const native = scope[name];
    if (typeof native !== "function") return;
    const replacement = wrap(native);
    // Through a proxy it still has the name and the text of a built-in, which some libraries check.
    const wrapped = new Proxy(native, { apply: (_, __, args) => apply(replacement, window, args) });
    scope[name] = wrapped;
    undo.push(() => {
      if (scope[name] === wrapped) scope[name] = native;
    });
  }

  function track(set: string, clear: string, sign: 1 | -1): void {
    replace(set, (native) => (callback, ...rest) => {
      let timer: Timer;
      try {
        timer = plan(set, callback, Number(rest[0]) || 0);
      } catch {
        // Not a function, or the page broke a built-in: its timer must run all the same.
        return apply(native, window, [callback, ...rest]);
      }
      const tracked = function (this: unknown, ...args: unknown[]) {
        const stepping = set === "setInterval" && timer.fromInput && timer.delay <= 50;
        quietly(() => {
          timer.awaited = pending.has(sign * id);
          if (!stepping || now() - timer.since > LONGEST_ANIMATION_MS) pending.delete(sign * id);
          noteFiring(timer);
        });
        running = timer;
        try {
          return apply(callback, this, args);
        } finally {
          running = undefined;
        }
      };
      const id: number = apply(native, window, [tracked, ...rest]);
      if (timer.awaited) quietly(() => pending.set(sign * id, timer));
      return id;
    });
    replace(clear, (native) => (...args) => {
      quietly(() => pending.delete(sign * Number(args[0])));
      return apply(native, window, args);
    });
  }

  function hear(event: Event): void {
    const message = (event as CustomEvent<HookMessage>).detail;
    event.stopImmediatePropagation();
    if (typeof message === "number") {
      for (const timer of pending.values()) if (timer.delay <= message) event.preventDefault();
      return;
    }
    event.preventDefault();
    phase = message === "begin" ? "op" : "idle";
    pending.clear();
    firings.clear();
    if (message === "remove") for (const step of undo) step();
  }

  track("setTimeout", "clearTimeout", 1);
  track("setInterval", "clearInterval", 1);
  // Frame ids are a sequence of their own, so they are kept apart by their sign.
  track("requestAnimationFrame", "cancelAnimationFrame", -1);
  const listener = (event: Event) => quietly(() => hear(event));
  window.addEventListener(HOOK_EVENT, listener, true);
  undo.push(() => window.removeEventListener(HOOK_EVENT, listener, true));
}

/** Our book-keeping must never throw into a page, whatever it did to the built-ins. */
function quietly(work: () => unknown): void {
  try {
    work();
  } catch {}
}

quietly(() => {
  window.dispatchEvent(new CustomEvent<HookMessage>(HOOK_EVENT, { detail: "remove" }));
  install();
});
