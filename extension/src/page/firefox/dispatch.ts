// Sending imitated events, which the engine then hears as it would a person's.

const imitated = new WeakSet<Event>();
const counts = new Map<string, number>();
let pointedAt: EventTarget | undefined;

export const imitatedPointerTarget = (): EventTarget | undefined => pointedAt;

export const imitatedCount = (type: string): number => counts.get(type) ?? 0;

export const isImitated = (event: Event): boolean => imitated.has(event);

/** Returns false if the page cancelled the event. */
export function dispatch(target: EventTarget, event: Event): boolean {
  imitated.add(event);
  if (/^pointer(over|out)$/.test(event.type)) pointedAt = event.type === "pointerover" ? target : undefined;
  counts.set(event.type, imitatedCount(event.type) + 1);
  return target.dispatchEvent(event);
}
