// Reads back what the page has loaded, from the cache alone: asking a server again might count as another visit.
import { OWN_REQUEST } from "../../shared/marks";

const isOwn = (url: string): boolean => url.startsWith(`${location.origin}/`);

const loadedAssets = (): string[] => [
  ...new Set(
    (performance.getEntriesByType("resource") as PerformanceResourceTiming[])
      .filter(({ name, initiatorType }) => isOwn(name) && /^(link|css|img|image|input|other)$/.test(initiatorType))
      .map(({ name }) => name),
  ),
];

async function readAsset(url: string, mostBytes: number): Promise<{ body: string; mimeType: string } | undefined> {
  if (!isOwn(url)) return undefined;
  const asked = fetch(url + OWN_REQUEST, { cache: "only-if-cached", mode: "same-origin" });
  const file = await asked.then((response) => (response.ok ? response.blob() : undefined)).catch(() => undefined);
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
