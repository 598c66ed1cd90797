// Firefox's way into an answer's body as it passes. A filter that suspends or disconnects before the end
// now and then loses what was on its way to it, so every piece is passed on by hand.
// One that stays to the end is not told of a broken connection, and ends the body as if it were whole.

interface StreamFilter {
  ondata: (event: { data: ArrayBuffer }) => void;
  onstop: () => void;
  onerror: () => void;
  write(data: ArrayBuffer): void;
  close(): void;
}

interface Tapping {
  /** The page gets nothing before this. */
  heldUntil?: Promise<void>;
  /** A body that stops short of this length is never ended. */
  promised?: number | undefined;
  /** `size` counts the bytes so far. */
  onPiece?(piece: ArrayBuffer, size: number): void;
  onEnd(whole: boolean, size: number): void;
}

/** Call from a blocking listener of the request. */
export function tapBody(requestId: string, { heldUntil, promised = 0, onPiece, onEnd }: Tapping): void {
  const requests = chrome.webRequest as unknown as { filterResponseData(id: string): StreamFilter };
  const filter = requests.filterResponseData(requestId);
  let passed = heldUntil ?? Promise.resolve();
  let size = 0;
  // A step throws if the load was cancelled meanwhile.
  const inTurn = (step: () => void) => {
    passed = passed.then(step).catch(() => {});
  };
  filter.ondata = ({ data }) => {
    size += data.byteLength;
    onPiece?.(data, size);
    inTurn(() => filter.write(data));
  };
  filter.onstop = () => {
    if (size >= promised) inTurn(() => filter.close());
    onEnd(size >= promised, size);
  };
  filter.onerror = () => onEnd(false, size);
}
