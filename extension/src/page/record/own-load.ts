// What a document knows of the request that brought it.

export function ownLoad() {
  const [entry] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  if (!entry) return undefined;
  const request = {
    url: entry.name.replace(/#.*/, ""),
    status: entry.responseStatus,
    mime_type: document.contentType,
    size: entry.transferSize,
    duration_ms: entry.responseEnd,
  };
  return { time: performance.timeOrigin, request };
}
