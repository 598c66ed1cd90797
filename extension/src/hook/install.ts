// What the hook does in every browser.
import { HOOK_EVENT, type HookMessage } from "../shared/hook-events";
import { holdAppLinks } from "./app-links";
import { keepListening, listen, quietly, restore } from "./patch";
import { watchPermissions } from "./permissions";
import { holdPrinting } from "./printing";
import type { Reporter } from "./reporter";
import { type Timers, trackTimers } from "./timers";

export function removeEarlierHook(): void {
  window.dispatchEvent(new CustomEvent<HookMessage>(HOOK_EVENT, { detail: "remove" }));
}

export function install(reporter: Reporter): { timers: Timers; holdPrintingIn(view: Window): void } {
  const timers = trackTimers(reporter);

  listen(window, HOOK_EVENT, (event: CustomEvent<HookMessage>) => {
    const message = event.detail;
    event.stopImmediatePropagation();
    if (typeof message === "number" || message === "fired") {
      const yes = message === "fired" ? timers.hasFired() : reporter.undecided || timers.awaits(message);
      if (yes) event.preventDefault();
      return;
    }
    event.preventDefault();
    if (message === "ping") return;
    if (typeof message === "object") return reporter.obey(message);
    timers.enter(message === "begin" ? "op" : "idle");
    if (message === "remove") restore();
  });

  for (const watch of [holdAppLinks, watchPermissions]) quietly(() => watch(reporter));
  keepListening();
  return { timers, holdPrintingIn: holdPrinting(reporter, timers) };
}
