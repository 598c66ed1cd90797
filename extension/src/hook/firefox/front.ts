// Tells the page that its tab is in front and has the focus, as many pages rest while it is not.
import { apply, listen, onRemoval, replace, replaceGetter } from "../patch";
import { isDriven, natives } from "./liaison";

const hiddenOf = Object.getOwnPropertyDescriptor(Document.prototype, "hidden")?.get as () => boolean;

export const isReallyHidden = (): boolean => apply(hiddenOf, document, []);

function tellIfHidden(): void {
  if (isReallyHidden()) document.dispatchEvent(new natives.Event("visibilitychange", { bubbles: true }));
}

export function seemInFront(): void {
  const seems = (self: unknown) => self === document && isDriven();
  // Removal goes backwards, so by then the page reads the truth.
  onRemoval(tellIfHidden);
  for (const [name, value] of Object.entries({ hidden: false, visibilityState: "visible" }))
    replaceGetter(Document.prototype, name, (native, self) => (seems(self) ? value : apply(native, self, [])));
  replace(Document.prototype, "hasFocus", (native, self) => {
    const holdsFocus = window === top || (document.activeElement ?? document.body) !== document.body;
    return apply(native, self, []) || (holdsFocus && seems(self));
  });
  listen(window, "visibilitychange", (event) => event.isTrusted && event.stopImmediatePropagation());
  tellIfHidden();
}
