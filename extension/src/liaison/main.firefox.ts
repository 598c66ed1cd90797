// Runs in each document of a driven tab, before the hook, to which it lends what only a content script has.
import { HOOK_BINDING } from "../shared/hook-events";
import { type ForHook, type Liaison, liaison, type Natives, scope } from "../shared/liaison";
import { Line } from "./line";
import { Registry } from "./registry";

declare function cloneInto<T>(value: T, scope: Window, options: { cloneFunctions: true }): T;

/** A dialog that opened while no hook was there shows only in that the document gets neither timers nor frames. */
function whenAwake(awake: () => void): void {
  const observer = new ResizeObserver(() => wake());
  const wake = () => {
    observer.disconnect();
    clearTimeout(timer);
    awake();
  };
  const timer = setTimeout(wake);
  if (document.documentElement) observer.observe(document.documentElement);
  else wake();
}

function begin(): Liaison {
  const registry = new Registry();
  const line = new Line(() => {
    registry.types = undefined;
  });
  let installHook: (() => void) | undefined;
  let standstill: PromiseWithResolvers<void> | undefined;
  const natives: Natives = { navigation, scheduler, Event, CustomEvent, Node };
  const forHook: ForHook = {
    offer(install, objectsToLeaving) {
      installHook = install;
      line.objectsToLeaving = objectsToLeaving;
    },
    native: (name) => natives[name],
    touched: () => line.touch(),
    isDriven: () => line.isOpen,
    report: (json) => line.report(String(json)),
    standStill(begins) {
      line.flush();
      standstill?.resolve();
      standstill = begins ? Promise.withResolvers() : undefined;
    },
    at: (time, run) => line.clock.at(Number(time), run),
    answers: () => line.answers && JSON.stringify(line.answers),
    listened: (...change) => registry.note(...change),
  };
  addEventListener("pagehide", ({ isTrusted }) => isTrusted && line.close());
  // Firefox may stop that listener, and says nothing to a page that it has put away.
  addEventListener("pageshow", ({ isTrusted, persisted }) => isTrusted && persisted && line.close(), true);
  return {
    connect() {
      const wasOpen = line.isOpen;
      line.open();
      // A page that was entered late may be in a dialog already, and is then not to be acted on.
      const entering = window === top && !installHook ? Promise.withResolvers<void>() : undefined;
      standstill ??= entering;
      whenAwake(() => {
        if (standstill === entering) standstill = undefined;
        entering?.resolve();
        line.post("awake");
      });
      if (wasOpen) return;
      if (installHook) installHook();
      else {
        const page = (window as Window & { wrappedJSObject?: object }).wrappedJSObject ?? window;
        Reflect.set(page, HOOK_BINDING, cloneInto(forHook, window, { cloneFunctions: true }));
      }
    },
    at: (time, run) => line.clock.at(time, run),
    // The script that stood still has to end first.
    standstill: () => standstill?.promise.then(() => scheduler.postTask(() => {})),
    listenersOf: (target) => registry.byTarget.get(target),
    everListenedFor: () => registry.types,
  };
}

if (!liaison()) Object.defineProperty(scope, "tabwireLiaison", { value: begin(), configurable: true });
liaison()?.connect();
