/** Sends the event that tells the page of a value or of files which an op has put there itself. */
export const handOver = (target: Element, event: Event): boolean => target.dispatchEvent(event);
