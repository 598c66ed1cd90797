// Reads back what the page has loaded, from the cache alone: asking a server again might count as another visit.
import { fetchCached, loadedBy } from "./resources";

const isOwn = (url: string): boolean => url.startsWith(`${location.origin}/`);

const loadedAssets = (): string[] => [...new Set(loadedBy(/^(link|css|img|image|input|other)$/).filter(isOwn))];

async function readAsset(url: string, mostBytes: number): Promise<{ body: string; mimeType: string } | undefined> {
  if (!isOwn(url)) return undefined;
  const file = await fetchCached(url)
    .then((response) => (response.ok ? response.blob() : undefined))
    .catch(() => undefined);
  if (!file || file.size > mostBytes) return undefined;
  const reader = new FileReader();
  await new Promise((resolve) => {
    reader.onloadend = resolve;
    reader.readAsDataURL(file);
  });
  const address = String(reader.result);
  return { body: address.slice(address.indexOf(",") + 1), mimeType: file.type.split(";")[0] ?? "" };
}

export const assetCalls = { loadedAssets, readAsset };
