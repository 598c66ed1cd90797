// Keeps the print dialog shut while ops run: it stops the page, and only a person can close it.
import { HOOK_EVENT } from "../shared/hook-events";
import { apply, listen, quietly, replace } from "./patch";
import type { Reporter } from "./reporter";
import type { Timers } from "./timers";

const PRINT_EVENT = `${HOOK_EVENT}:print`;
const LONGEST_LOAD_MS = 10_000;

interface Printing {
  view: Window;
  show(): void;
}

/** A frame that is made only to be printed knows nothing of the op, and is soon removed. */
function outermost(view: Window): Window {
  return view.frameElement ? outermost(view.parent) : view;
}

/** Returns what does the same in a further window, which has no hook. */
export function holdPrinting(reporter: Reporter, timers: Timers): (view: Window) => void {
  const isAgents = () =>
    timers.phase() === "op" ||
    (timers.phase() === "load" && performance.now() < LONGEST_LOAD_MS && !navigator.userActivation.isActive);

  listen(window, PRINT_EVENT, (event: CustomEvent<Printing>) => {
    if (!isAgents()) return;
    event.preventDefault();
    const { view, show } = event.detail;
    const drop = () => {
      for (const type of ["beforeprint", "afterprint"]) view.dispatchEvent(new Event(type));
    };
    void reporter.hold("print", { show, drop });
  });

  const isHeld = (detail: Printing) =>
    [outermost(window), window].some(
      (view) => !view.dispatchEvent(new CustomEvent(PRINT_EVENT, { detail, cancelable: true })),
    );

  function holdIn(view: Window): void {
    replace(view, "print", (native, self, args) => {
      const show = () => void apply(native, self, args);
      if (!isHeld({ view, show })) show();
    });
  }

  holdIn(window);
  // A popup can be printed before the debugger reaches it.
  replace(window, "open", (native, self, args) => {
    const popup = apply(native, self, args) as Window | null;
    if (popup) quietly(() => holdIn(popup));
    return popup;
  });
  replace(Document.prototype, "execCommand", (native, self, args) => {
    const show = () => apply(native, self, args);
    return (args[0] === "print" && isHeld({ view: window, show })) || show();
  });
  // Timers stand still for as long as the dialog is up.
  listen(window, "beforeprint", ({ isTrusted }) => isTrusted && void reporter.pause(0).then(reporter.opened("print")));
  return holdIn;
}
