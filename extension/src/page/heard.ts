// Chromium's content script cannot tell an element's listeners by itself.
import type { Listening } from "../shared/listening";

export const heardOf = (_: Element): Listening | undefined => undefined;
