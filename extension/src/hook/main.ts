// Runs in the page's own world while a tab is driven, to tell which timers an op set off, and which of the
// browser's prompts the page asks for. A page can fool it, which changes how long we wait and which prompt we name.
import { HOOK_BINDING, PROBE_KEY } from "../shared/hook-events";
import { install, removeEarlierHook } from "./install";
import { listen, quietly } from "./patch";
import { watchPickers } from "./pickers";
import { Reporter } from "./reporter";

quietly(() => {
  removeEarlierHook();
  const reporter = new Reporter(Reflect.get(window, HOOK_BINDING));
  Reflect.deleteProperty(window, HOOK_BINDING);
  install(reporter);
  listen(window, "keyup", (event: KeyboardEvent) => {
    if (!event.isTrusted || event.key !== PROBE_KEY || event.keyCode) return;
    event.stopImmediatePropagation();
    reporter.tell("probed");
  });
  watchPickers(reporter);
});
