// Runs in the page's own world while a tab is driven, to tell which timers an op set off, and which of the
// browser's prompts the page asks for. A page can fool it, which changes how long we wait and which prompt we name.
import { HOOK_BINDING, HOOK_EVENT, type HookMessage, PROBE_KEY } from "../shared/hook-events";
import { holdAppLinks } from "./app-links";
import { keepListening, listen, quietly, restore } from "./patch";
import { watchPermissions } from "./permissions";
import { watchPickers } from "./pickers";
import { holdPrinting } from "./printing";
import { Reporter } from "./reporter";
import { trackTimers } from "./timers";

function install(): void {
  const reporter = new Reporter(Reflect.get(window, HOOK_BINDING));
  Reflect.deleteProperty(window, HOOK_BINDING);
  const timers = trackTimers(reporter);

  listen(window, HOOK_EVENT, (event: CustomEvent<HookMessage>) => {
    const message = event.detail;
    event.stopImmediatePropagation();
    if (typeof message === "number") {
      if (reporter.undecided || timers.awaits(message)) event.preventDefault();
      return;
    }
    event.preventDefault();
    if (message === "ping") return;
    if (typeof message === "object") return reporter.obey(message);
    timers.enter(message === "begin" ? "op" : "idle");
    if (message === "remove") restore();
  });
  listen(window, "keyup", (event: KeyboardEvent) => {
    if (!event.isTrusted || event.key !== PROBE_KEY || event.keyCode) return;
    event.stopImmediatePropagation();
    reporter.tell("probed");
  });

  for (const watch of [holdAppLinks, watchPermissions, watchPickers]) quietly(() => watch(reporter));
  holdPrinting(reporter, timers);
  keepListening();
}

quietly(() => {
  window.dispatchEvent(new CustomEvent<HookMessage>(HOOK_EVENT, { detail: "remove" }));
  install();
});
