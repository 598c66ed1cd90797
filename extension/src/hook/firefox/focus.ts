// In a tab that the user is not in, Firefox fires no event as a script moves the focus. The content script does, when told.
import { FOCUS_EVENT } from "../../shared/focus-events";
import { apply, replace } from "../patch";
import { isDriven, natives } from "./liaison";

const { dispatchEvent } = EventTarget.prototype;

export function watchFocus(): void {
  const movers: [object, string[]][] = [
    [HTMLElement.prototype, ["focus", "blur", "click", "showPopover", "hidePopover", "togglePopover"]],
    [SVGElement.prototype, ["focus", "blur"]],
    [HTMLInputElement.prototype, ["select"]],
    [HTMLTextAreaElement.prototype, ["select"]],
    [HTMLDialogElement.prototype, ["show", "showModal", "close", "requestClose"]],
  ];
  for (const [owner, names] of movers)
    for (const name of names)
      replace(owner, name, (native, self, args) => {
        const result = apply(native, self, args);
        if (isDriven()) apply(dispatchEvent, window, [new natives.Event(FOCUS_EVENT)]);
        return result;
      });
}
