// The hook in Firefox, where it also does what Chromium's debugger does in the page's own world.
import { UNHOOKING_EVENT } from "../../shared/liaison";
import { install, removeEarlierHook } from "../install";
import { onRemoval, quietly } from "../patch";
import { Reporter } from "../reporter";
import { holdAppLinkClicks } from "./app-links";
import { followConsole } from "./console";
import { followDeparture } from "./departure";
import { answerDialogs } from "./dialogs";
import { watchFocus } from "./focus";
import { reachBlankFrames } from "./frames";
import { seemInFront } from "./front";
import { answerHover } from "./hover";
import { natives, send } from "./liaison";
import { followListeners } from "./listeners";
import { keepPace } from "./pace";
import { watchPopups } from "./popups";
import { awaitRequests } from "./requests";
import { followPrinting, followSynchronousRequests } from "./standstill";

export function installInFirefox(): void {
  quietly(removeEarlierHook);
  // First, so that the timers which are tracked and the hook's own are paced too.
  quietly(keepPace);
  quietly(() => {
    const reporter = new Reporter(send);
    followPrinting(reporter);
    const { timers, holdPrintingIn } = install(reporter);
    holdAppLinkClicks(reporter);
    awaitRequests(reporter, timers);
    reachBlankFrames((view) => {
      answerDialogs(view);
      holdPrintingIn(view);
    });
  });
  quietly(() => answerDialogs(window));
  for (const part of [followConsole, followDeparture, followListeners, watchFocus, seemInFront]) quietly(part);
  for (const part of [followSynchronousRequests, watchPopups, answerHover]) quietly(part);
  // Last, since removal goes backwards.
  onRemoval(() => window.dispatchEvent(new natives.Event(UNHOOKING_EVENT)));
}
