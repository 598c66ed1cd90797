// Holds a link to an application back. The browser's "Open this app?" takes all input, and only a person can close it.
import { BROWSERS_SCHEME } from "../shared/hook-events";
import { listen } from "./patch";
import type { Reporter } from "./reporter";

/** These bring up no prompt, or may belong to a website. */
const UNASKED = /^(mailto|web\+.*):$/;

export const isForApp = (scheme: string): boolean => !BROWSERS_SCHEME.test(scheme) && !UNASKED.test(scheme);

export function holdAppLinks(reporter: Reporter): void {
  let allowed: string | undefined;
  // Many a page has a constant named `navigation` or `URL`.
  listen(window.navigation, "navigate", (event: NavigateEvent) => {
    const href = event.destination.url;
    const protocol = href.slice(0, href.indexOf(":") + 1);
    if (!isForApp(protocol) || !event.cancelable || href === allowed) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    const show = () => {
      allowed = href;
      location.assign(href);
      allowed = undefined;
    };
    void reporter.hold("app", { show }, protocol);
  });
}
