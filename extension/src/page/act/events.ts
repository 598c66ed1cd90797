// Listening to our own input as it arrives.

/** Hears trusted events before the page does, until the signal ends it. */
export function hear<Type extends keyof WindowEventMap>(
  types: Type[],
  signal: AbortSignal,
  listener: (event: WindowEventMap[Type]) => void,
): void {
  for (const type of types)
    addEventListener(type, (event) => event.isTrusted && listener(event), { capture: true, signal });
}

export function withhold(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}
