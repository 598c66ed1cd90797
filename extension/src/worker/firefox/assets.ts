// The styles, images and fonts that a trace needs, as far as they are of the page's own origin and in the cache.
import type { RecordedRequest } from "../../protocol.gen";
import type { DrivenTab } from "../driver/driver";
import { type Body, MAX_BODY } from "../driver/events";
import { ignore } from "../time";
import { inFrame } from "./page";

const KINDS: [RegExp, string][] = [
  [/^text\/css/, "stylesheet"],
  [/^image\//, "image"],
  [/font/, "font"],
];

const read = async (tab: DrivenTab, frame: number, url: string) => inFrame(tab, frame, "readAsset", url, MAX_BODY);

export async function assetBody(tab: DrivenTab, frame: number, url: string): Promise<Body | undefined> {
  const asset = await read(tab, frame, url).catch(ignore);
  return asset && { body: asset.body, base64Encoded: true };
}

async function assetsIn(tab: DrivenTab, frame: number): Promise<RecordedRequest[]> {
  const assets = (await inFrame(tab, frame, "loadedAssets")).map(async (url): Promise<RecordedRequest[]> => {
    const { body, mimeType = "" } = (await read(tab, frame, url).catch(ignore)) ?? {};
    const type = KINDS.find(([types]) => types.test(mimeType))?.[1];
    const request = { method: "GET", url, status: 200, mime_type: mimeType, earlier: true };
    return type ? [{ ...request, type, body, body_is_base64: true }] : [];
  });
  return (await Promise.all(assets)).flat();
}

export async function earlierAssets(tab: DrivenTab, allowed: (site: string) => boolean) {
  const frames = (await chrome.webNavigation.getAllFrames({ tabId: tab.id }).catch(ignore)) ?? [];
  const open = frames.filter(({ url }) => allowed(url));
  const assets = await Promise.all(open.map(({ frameId }) => assetsIn(tab, frameId).catch(() => [])));
  return assets.flat().map((asset) => Promise.resolve(asset));
}
