// Tells the page that what is under the imitated pointer matches `:hover`.

import { apply, listen, quietly, replace } from "../patch";

const ENDS_IN_HOVER = /^([^,\s]*):hover$/;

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
