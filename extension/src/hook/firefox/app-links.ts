// Firefox has no navigate event for a move to an application, so a link to one is held as it is clicked.
import { isForApp } from "../app-links";
import { addListener, listen } from "../patch";
import type { Reporter } from "../reporter";
import { answers } from "./liaison";

export function holdAppLinkClicks(reporter: Reporter): void {
  listen(window, "click", (event) => {
    const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
    if (!link?.href || !isForApp(link.protocol) || !answers()) return;
    const hold = (last: Event) => {
      if (last !== event || event.defaultPrevented) return;
      event.preventDefault();
      void reporter.hold("app", { show: () => location.assign(link.href) }, link.protocol);
    };
    // Added now, it comes after the page's own listeners.
    addListener(window, "click", hold, { once: true });
  });
}
