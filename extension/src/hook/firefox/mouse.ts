// What imitated input needs of the page's world from the start, or between ops.
import { OPENED_EVENT, UNOPENED_EVENT } from "../../shared/mouse-hook";
import { apply, listen, quietly, replace } from "../patch";

const { dispatchEvent } = EventTarget.prototype;
const { CustomEvent: NativeEvent } = window;
const ENDS_IN_HOVER = /^([^,\s]*):hover$/;

/** Pages keep `open` under other names. The user may have allowed the site its popups, so it is tried. */
export function watchPopups(): void {
  const tell = (opened: unknown, target: unknown) => {
    const detail = typeof target === "string" ? target : "";
    quietly(() => apply(dispatchEvent, window, [new NativeEvent(opened ? OPENED_EVENT : UNOPENED_EVENT, { detail })]));
  };
  // In an attribute's handler `open` is the document's, which with three arguments is the window's.
  for (const owner of [window, Document.prototype])
    replace(owner, "open", (native, self, args) => {
      const opened = apply(native, self, args);
      if (owner === window || args.length > 2) tell(opened, args[1]);
      return opened;
    });
}

/** Menus and tooltips ask this before they close. */
export function answerHover(): void {
  let hovered: EventTarget[] = [];
  for (const type of ["pointerover", "pointerout"])
    listen(window, type, (event) => {
      hovered = type === "pointerover" && !event.isTrusted ? event.composedPath() : [];
    });
  replace(Element.prototype, "matches", (native, self, args) => {
    let subject: string | undefined;
    if (hovered.length && typeof args[0] === "string")
      quietly(() => {
        if (hovered.includes(self as Element)) subject = ENDS_IN_HOVER.exec(args[0] as string)?.[1];
      });
    return apply(native, self, subject === undefined ? args : [subject || "*"]);
  });
}
