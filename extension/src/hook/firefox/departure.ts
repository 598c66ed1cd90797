// "Leave this page?". Firefox asks that only after a person's own input, and then only a person can answer.
// So while an op is at work the page is asked beforehand, and does not hear the browser's own question.
import type { Heading } from "../../shared/liaison";
import { apply, listen, quietly, replace } from "../patch";
import { answers, natives, tell, withLiaison } from "./liaison";

let touched = false;
let asked = false;

function staysInDocument({ url, steps }: Heading): boolean {
  const { navigation } = natives;
  if (steps) return navigation.entries()[(navigation.currentEntry?.index ?? 0) + steps]?.sameDocument === true;
  const [address, fragment] = url?.split("#") ?? [];
  return fragment !== undefined && address === location.href.split("#")[0];
}

/** Returns whether the page asks to stay, and the op lets it. */
function stays(): boolean {
  const given = answers();
  if (!given || !touched || asked) return false;
  const event = document.createEvent("BeforeUnloadEvent");
  event.initEvent("beforeunload", false, true);
  const objects = !window.dispatchEvent(event) || Boolean(event.returnValue);
  if (objects) tell({ dialog: "beforeunload", message: "", state: given.leave ? "accepted" : "dismissed" });
  asked = !objects || given.leave;
  return !asked;
}

export function objectsToLeaving(heading: string): boolean {
  asked = false;
  return !staysInDocument(JSON.parse(heading)) && stays();
}

export function followDeparture(): void {
  const touch = () => {
    if (!touched) withLiaison((liaison) => liaison.touched());
    touched = true;
    asked = false;
  };
  if (navigator.userActivation.hasBeenActive) touch();
  for (const type of ["pointerdown", "keydown", "beforeinput"]) listen(window, type, touch);

  listen(window, "beforeunload", (event) => {
    if (!event.isTrusted) return;
    // The op's move may have come to nothing, and this one be the user's.
    if (asked && answers()) event.stopImmediatePropagation();
    asked = false;
  });

  const routed = new WeakSet<object>();
  replace(NavigateEvent.prototype, "intercept", (native, self, args) => {
    quietly(() => routed.add(self as object));
    return apply(native, self, args);
  });
  const decide = (event: NavigateEvent) => {
    if (!event.defaultPrevented && !routed.has(event) && stays()) event.preventDefault();
  };
  listen(natives.navigation, "navigate", (event: NavigateEvent) => {
    if (!event.cancelable || event.destination.sameDocument || event.downloadRequest !== null) return;
    // Added now, it comes after the page's own listeners, which may keep the move within the document.
    natives.navigation.addEventListener("navigate", (last) => last === event && decide(event), { once: true });
  });
}
