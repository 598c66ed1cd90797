// Tells the content script what came of each window that the page tries to open.

import { OPENED_EVENT, UNOPENED_EVENT } from "../../shared/popup-events";
import { apply, quietly, replace } from "../patch";
import { natives } from "./liaison";

const { dispatchEvent } = EventTarget.prototype;

/** Pages keep `open` under other names. The user may have allowed the site its popups, so it is tried. */
export function watchPopups(): void {
  const tell = (opened: unknown, target: unknown) => {
    const detail = typeof target === "string" ? target : "";
    quietly(() =>
      apply(dispatchEvent, window, [new natives.CustomEvent(opened ? OPENED_EVENT : UNOPENED_EVENT, { detail })]),
    );
  };
  // In an attribute's handler `open` is the document's, which with three arguments is the window's.
  for (const owner of [window, Document.prototype])
    replace(owner, "open", (native, self, args) => {
      const opened = apply(native, self, args);
      if (owner === window || args.length > 2) tell(opened, args[1]);
      return opened;
    });
}
