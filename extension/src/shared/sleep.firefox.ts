import { liaison } from "./liaison";

/** A background tab gets one timer a second, so a content script waits by its liaison's clock. */
export const sleep = (ms: number): Promise<void> =>
  new Promise((resolve) => {
    const clock = liaison();
    if (clock) clock.at(performance.now() + ms, resolve);
    else setTimeout(resolve, ms);
  });
