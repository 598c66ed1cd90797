// Input made up in the page, for when the debugger is locked out. The reply always says so.
import { centreOf, type Point } from "../../shared/geometry";
import { focusedElement } from "../dom";
import { refuseDrift } from "../model/ledger";
import { asInput } from "../watch/mutations";
import { faceOf, type Held } from "./handles";
import { BUTTON, submitFrom } from "./submit";

export const eventAt = ({ x, y }: Point) => ({
  bubbles: true,
  cancelable: true,
  composed: true,
  clientX: x,
  clientY: y,
});

export function untrustedClick({ element, name, identity }: Held, alreadyPressed: boolean): void {
  refuseDrift(name, element, identity);
  const init = { ...eventAt(centreOf(faceOf(element).surface.getBoundingClientRect())), view: window, isPrimary: true };
  asInput(() => {
    if (!alreadyPressed) {
      element.dispatchEvent(new PointerEvent("pointerdown", init));
      if (element.dispatchEvent(new MouseEvent("mousedown", init))) (element as HTMLElement).focus?.();
    }
    element.dispatchEvent(new PointerEvent("pointerup", init));
    element.dispatchEvent(new MouseEvent("mouseup", init));
    element.dispatchEvent(new PointerEvent("click", { ...init, detail: 1 }));
  });
}

export function untrustedText(text: string): void {
  asInput(() => document.execCommand(text ? "insertText" : "delete", false, text));
}

/** The page hears the key, but of the browser's own responses only Enter's is imitated. */
export function untrustedKey(init: KeyboardEventInit): void {
  const target = focusedElement() ?? document.body;
  const send = (type: string) =>
    target.dispatchEvent(new KeyboardEvent(type, { ...init, bubbles: true, cancelable: true, composed: true }));
  asInput(() => {
    if (send("keydown") && init.key === "Enter") {
      if (target.matches(`${BUTTON}, :any-link`)) (target as HTMLElement).click();
      else if (target instanceof HTMLInputElement) submitFrom(target)?.click();
    }
    send("keyup");
  });
}
