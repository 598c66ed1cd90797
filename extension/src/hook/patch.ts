// Changes to the page's world, all of which are undone when the hook is removed.

type Native = (...args: unknown[]) => unknown;

export const { apply } = Reflect;

const { addEventListener: nativeAdd } = EventTarget.prototype;
const undo: (() => void)[] = [];
const listeners: (() => void)[] = [];

/** Our book-keeping must never throw into a page, whatever it did to the built-ins. */
export function quietly(work: () => unknown): void {
  try {
    work();
  } catch {}
}

/** Does nothing where the browser lacks the function. */
export function replace(
  owner: object | undefined,
  name: string,
  call: (native: Native, self: unknown, args: unknown[]) => unknown,
): void {
  const members = owner as Record<string, Native> | undefined;
  const native = members?.[name];
  if (!members || typeof native !== "function") return;
  // Through a proxy it still has the name and the text of a built-in, which some libraries check.
  const wrapped = new Proxy(native, { apply: call });
  members[name] = wrapped;
  undo.push(() => {
    if (members[name] === wrapped) members[name] = native;
  });
}

export function replaceGetter(owner: object, name: string, get: (native: Native, self: unknown) => unknown): void {
  const native = Object.getOwnPropertyDescriptor(owner, name)?.get;
  if (!native) return;
  const wrapped = new Proxy(native, { apply: get });
  Object.defineProperty(owner, name, { get: wrapped });
  undo.push(() => {
    if (Object.getOwnPropertyDescriptor(owner, name)?.get === wrapped)
      Object.defineProperty(owner, name, { get: native });
  });
}

/** Adds a listener that is not counted among the page's. */
export const addListener = (target: EventTarget, ...how: Parameters<EventTarget["addEventListener"]>): void =>
  apply(nativeAdd, target, how);

export const onRemoval = (step: () => void): void => void undo.push(step);

export function listen<E extends Event>(target: EventTarget, type: string, hear: (event: E) => void): void {
  const listener = (event: Event) => quietly(() => hear(event as E));
  const add = () => addListener(target, type, listener, true);
  add();
  listeners.push(add);
  undo.push(() => target.removeEventListener(type, listener, true));
}

/** Writing a document anew removes the window's listeners. */
export function keepListening(): void {
  const observer = new MutationObserver(() => {
    for (const add of listeners) quietly(add);
  });
  observer.observe(document, { childList: true });
  undo.push(() => observer.disconnect());
}

export function restore(): void {
  listeners.length = 0;
  for (let step = undo.pop(); step; step = undo.pop()) quietly(step);
}
