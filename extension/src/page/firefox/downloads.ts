// Firefox does not say which tab a download is from, and a link's `download` sets off no navigation that it tells of.

export function followDownloads(): void {
  window.navigation?.addEventListener("navigate", ({ isTrusted, downloadRequest, destination }) => {
    if (isTrusted && downloadRequest !== null)
      chrome.runtime.sendMessage({ download: destination.url.slice(0, 2000) }).catch(() => {});
  });
}
