// Tells the liaison of each listener that the page adds or removes. Firefox gives an extension no list of them.
import { addListener, apply, quietly, replace } from "../patch";
import { natives, withLiaison } from "./liaison";

function note(self: unknown, [type, listener, options]: unknown[], added: boolean): void {
  const target = self ?? window;
  if (!listener || !(target === window || target instanceof natives.Node)) return;
  const { capture, once, signal }: AddEventListenerOptions =
    typeof options === "object" ? (options ?? {}) : { capture: Boolean(options) };
  if (signal?.aborted) return;
  const change = (to: boolean) =>
    withLiaison((liaison) => liaison.listened(target as EventTarget, `${type}`, listener, Boolean(capture), to));
  change(added);
  if (added && signal) addListener(signal, "abort", () => change(false), { once: true });
  if (added && once) addListener(target as EventTarget, `${type}`, () => change(false), { once, capture, signal });
}

export function followListeners(): void {
  for (const [name, added] of Object.entries({ addEventListener: true, removeEventListener: false })) {
    replace(EventTarget.prototype, name, (native, self, args) => {
      const result = apply(native, self, args);
      quietly(() => note(self, args, added));
      return result;
    });
  }
}
