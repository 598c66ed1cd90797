/** An op may end while it waits for its element, so what it sets up afterwards must be undone at once. */
export function whenEnded(signal: AbortSignal, undo: () => void, unless?: AbortSignal): void {
  if (signal.aborted) undo();
  else signal.addEventListener("abort", undo, unless && { signal: unless });
}
