// Sending imitated events, which the engine then hears as it would a person's.

const imitated = new WeakSet<Event>();

export const isImitated = (event: Event): boolean => imitated.has(event);

/** Returns false if the page cancelled the event. */
export function dispatch(target: EventTarget, event: Event): boolean {
  imitated.add(event);
  return target.dispatchEvent(event);
}
