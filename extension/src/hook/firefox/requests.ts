// Firefox tells the worker of a request some time after the page has made it, so an op waits for it here until then.
import { LONGEST_TIMER_MS } from "../../shared/hook-events";
import { addListener, apply, quietly, replace } from "../patch";
import type { Reporter } from "../reporter";
import type { Timers } from "../timers";

const UNTOLD_MS = 300;
/** An answer's body follows its headers. */
const BODY_MS = 30;
const MOST_KNOWN = 300;

export function awaitRequests(reporter: Reporter, timers: Timers): void {
  /** What the page has asked for between ops: each address, and each with the code that asked. */
  const unprompted = new Set<string>();
  const begin = (asked: unknown): (() => void) | undefined => {
    let end: (() => void) | undefined;
    quietly(() => {
      // Not by `instanceof`: many a page has a `Request` of its own.
      const name = `${(asked as Request | undefined)?.url ?? asked}`.replace(/\d+/g, "");
      const idle = timers.phase() === "idle";
      const call = idle || unprompted.has(name) ? `${name} ${new Error().stack}` : name;
      if (unprompted.size > MOST_KNOWN) unprompted.clear();
      if (idle) unprompted.add(name).add(call);
      const waiting = timers.wait(call, UNTOLD_MS);
      if (!waiting) return;
      // The worker is not told who asks, and so takes any request to a polled address for the poll.
      const looksPolled = unprompted.has(name) && !unprompted.has(call);
      void reporter.pause(looksPolled ? LONGEST_TIMER_MS : UNTOLD_MS).then(waiting);
      end = looksPolled ? () => void reporter.pause(BODY_MS).then(waiting) : waiting;
    });
    return end;
  };
  replace(window, "fetch", (native, self, args) => {
    const answer = apply(native, self, args) as Promise<unknown>;
    const end = begin(args[0]);
    // The page gets the derived promise, so a failure that it ignores is still an unhandled one.
    return end ? answer.finally(end) : answer;
  });
  replace(XMLHttpRequest.prototype, "send", (native, self, args) => {
    const request = self as XMLHttpRequest;
    apply(native, self, args);
    const end = request.readyState === request.DONE ? undefined : begin("XMLHttpRequest");
    if (end) addListener(request, "loadend", end, { once: true });
  });
}
