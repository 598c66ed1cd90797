// Firefox tells the worker of a request some time after the page has made it, so an op waits for it here until then.
import { addListener, apply, quietly, replace } from "../patch";
import type { Reporter } from "../reporter";
import type { Timers } from "../timers";

const UNTOLD_MS = 300;

export function awaitRequests(reporter: Reporter, timers: Timers): void {
  const begin = (name: unknown): (() => void) | undefined => {
    let end: (() => void) | undefined;
    quietly(() => {
      end = timers.wait(`${name}`.replace(/\d+/g, ""), UNTOLD_MS);
      if (end) void reporter.pause(UNTOLD_MS).then(end);
    });
    return end;
  };
  replace(window, "fetch", (native, self, args) => {
    const answer = apply(native, self, args) as Promise<unknown>;
    const end = begin(args[0] instanceof Request ? args[0].url : args[0]);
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
