// Listening to our own input as it arrives.

import { isPassword } from "../aria/state";
import { inputCount, isInput } from "../browser";
import { focusedElement, isSameOrigin, windowsIn } from "../dom";
import type { Scene } from "./hand";

/** Hears input before the page does, until the signal ends it. */
export function hear<Type extends keyof WindowEventMap>(
  types: Type[],
  signal: AbortSignal,
  listener: (event: WindowEventMap[Type]) => void,
): void {
  for (const type of types)
    addEventListener(type, (event) => isInput(event) && listener(event), { capture: true, signal });
}

/** A listener that the page put on its window before ours can keep an event from us, but not from the browser's count. */
export function countUnheard(type: "keydown" | "pointerdown" | "click", signal: AbortSignal): () => number {
  let known = inputCount(type);
  hear([type], signal, () => known++);
  return () => Math.max(0, inputCount(type) - known);
}

/** For keys that go wherever the focus is: only the page knows what password they add up to. */
export function tellPasswords(scene: Scene): void {
  const held = new Map<Element, string>();
  hear(["keydown", "input"], scene.signal, () => {
    const field = focusedElement() as HTMLInputElement | null;
    if (field && isPassword(field))
      scene.tell({ passwords: [...held.set(field, field.value ?? field.textContent).values()] });
  });
}

/** Keeps keys from the tab's other documents of this origin, with no wait for the worker. */
export function withholdKeysElsewhere(signal: AbortSignal): void {
  for (const view of windowsIn(top ?? window)) {
    if (view === window || !isSameOrigin(view)) continue;
    for (const type of ["keydown", "beforeinput"])
      view.addEventListener(type, (event) => isInput(event) && withhold(event), { capture: true, signal });
  }
}

export function withhold(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}
