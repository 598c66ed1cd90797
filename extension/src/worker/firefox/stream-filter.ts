// Firefox's way into an answer's body as it passes.

interface StreamFilter {
  onstart: () => void;
  ondata: (event: { data: ArrayBuffer }) => void;
  onstop: () => void;
  onerror: () => void;
  write(data: ArrayBuffer): void;
  suspend(): void;
  disconnect(): void;
}

/** Call from a blocking listener of the request. */
export const filterOf = (requestId: string): StreamFilter =>
  (chrome.webRequest as unknown as { filterResponseData(id: string): StreamFilter }).filterResponseData(requestId);
