// A session's permissions. An extension's debugger may not grant any, so they are the whole browser's settings.

/** Writing to the clipboard needs none. */
const SETTINGS = {
  geolocation: "location",
  notifications: "notifications",
  camera: "camera",
  microphone: "microphone",
  "clipboard-read": "clipboard",
} as const;

const byTab = new Map<number, string[]>();

/** Replaces what one tab has asked for. */
export async function grant(tab: number, permissions: string[]): Promise<void> {
  byTab.set(tab, permissions);
  const granted = [...byTab.values()].flat();
  const changes = Object.entries(SETTINGS).flatMap(([permission, name]) => {
    const setting = chrome.contentSettings[name];
    if (!granted.includes(permission)) return setting.clear({});
    return ["http://*/*", "https://*/*"].map((primaryPattern) => setting.set({ primaryPattern, setting: "allow" }));
  });
  await Promise.all(changes);
}
