// Listening to our own input as it arrives.
import { isPassword } from "../aria/state";
import { focusedElement } from "../dom";
import type { Scene } from "./hand";

/** Hears trusted events before the page does, until the signal ends it. */
export function hear<Type extends keyof WindowEventMap>(
  types: Type[],
  signal: AbortSignal,
  listener: (event: WindowEventMap[Type]) => void,
): void {
  for (const type of types)
    addEventListener(type, (event) => event.isTrusted && listener(event), { capture: true, signal });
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

export function withhold(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}
