// Serves the tab tools, and stops them when they are cancelled or the user pauses.
import * as protocol from "../protocol.gen";
import { Failure } from "../shared/failure";
import { owedNotice, withNotice } from "./first-reply";
import { asFailure, link, ShownFailure } from "./link";
import { isPaused, pausedFailure, state, stateChanges } from "./state";
import { knownTabs } from "./tab/registry";
import { logs } from "./tools/logs";
import { assert, observe, read } from "./tools/reading";
import { screenshot } from "./tools/screenshot";
import { act, navigate, status, tabs } from "./tools/tabs";
import { Work } from "./work";

const TOOLS: Record<string, (work: Work, args: never) => Promise<unknown>> = {
  [protocol.MethodStatus]: status,
  [protocol.MethodTabs]: tabs,
  [protocol.MethodNavigate]: navigate,
  [protocol.MethodObserve]: observe,
  [protocol.MethodRead]: read,
  [protocol.MethodAct]: act,
  [protocol.MethodScreenshot]: screenshot,
  [protocol.MethodAssert]: assert,
  [protocol.MethodLogs]: logs,
};

const inFlight = new Map<string, AbortController>();

export function stopCalls(failure: Failure): void {
  for (const controller of inFlight.values()) controller.abort(failure);
}

/** How long after its deadline a call is cut off: first in an op, and then in showing the page. */
const OVERTIME_MS = [1000, 2800];

function cutOff(work: Work, controller: AbortController): void {
  const failure = new Failure(
    "timeout",
    "the call's time ran out meanwhile; look at the page, and go on in another call",
  );
  controller.abort(failure);
  work.interrupt(failure);
}

/** `ready` gives the promise that the browser is set up for calls. */
export function serveCalls(ready: () => Promise<void>): void {
  for (const [method, tool] of Object.entries(TOOLS)) {
    link.handle(method, async (call: protocol.LinkCall) => {
      const controller = new AbortController();
      const notice = owedNotice(call);
      const work = new Work(call, controller.signal, notice.length);
      inFlight.set(call.id, controller);
      const { stop_ms } = call;
      const overtime = stop_ms ? OVERTIME_MS.map((ms) => setTimeout(() => cutOff(work, controller), stop_ms + ms)) : [];
      try {
        await ready();
        if (isPaused() && method !== protocol.MethodStatus) throw pausedFailure();
        return withNotice(await tool(work, call.args as never), call, notice);
      } catch (thrown) {
        const error = work.tabId ? work.tab.explain(thrown) : thrown;
        const { kind, message } = asFailure(error);
        // A browser's own words for that would mislead.
        if (state.noSiteAccess && !isPaused() && kind !== "cancelled")
          throw new Failure(kind, `${message}. Note that ${protocol.NoSiteAccessMessage}`);
        throw error instanceof ShownFailure || !work.tabId
          ? error
          : new ShownFailure(message, { kind, tabId: work.tabId });
      } finally {
        overtime.forEach(clearTimeout);
        if (inFlight.get(call.id) === controller) inFlight.delete(call.id);
        work.leave();
      }
    });
  }
  link.handle(protocol.LinkCancel, ({ id }: protocol.LinkCancelParams) =>
    inFlight.get(id)?.abort(new Failure("cancelled", "the call was cancelled")),
  );
  stateChanges.listen(() => {
    if (!isPaused()) return;
    stopCalls(pausedFailure());
    // An op that is waiting on its page would not look at its signal until the page answered.
    for (const tab of knownTabs()) tab.interrupt(pausedFailure());
  });
}
