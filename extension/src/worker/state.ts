// What the worker knows of its browser and of the service.

import { type LinkSession, type LinkSyncParams, PausedAllMessage } from "../protocol.gen";
import { Failure } from "../shared/failure";
import { Emitter } from "./emitter";
import { isSessionBrowser } from "./session";

const SETTINGS_VERSION = 1;

/** The user's choices, kept in `storage.local`. */
interface Settings {
  version: number;
  profile: string;
  name: string;
  paused: boolean;
  blockedSites: string[];
}

export const state: {
  settings: Settings;
  sync: LinkSyncParams;
  session: LinkSession | undefined;
  connected: boolean;
  /** Why there is no connection. */
  trouble: string;
  noSiteAccess: boolean;
} = {
  settings: { version: SETTINGS_VERSION, profile: "", name: "", paused: false, blockedSites: [] },
  sync: { name: "", holds: [], own_addrs: [] },
  session: undefined,
  connected: false,
  trouble: "",
  noSiteAccess: false,
};

/** By this profile's own Pause, or by Pause all. */
export const isPaused = (): boolean => state.settings.paused || state.sync.paused_all === true;

const PAUSED_HERE = "the user has paused Tabwire; only they can resume it, in the extension's popup";

export const pausedFailure = (): Failure =>
  new Failure("paused", state.sync.paused_all ? PausedAllMessage : PAUSED_HERE);

export const stateChanges = new Emitter<[]>();

export function changeState(change: Partial<typeof state>): void {
  Object.assign(state, change);
  stateChanges.tell();
}

/** A change that is not the worker's own is undone. Another version's settings are refused when they are read. */
function undoForeignChange({ settings: change }: Record<string, chrome.storage.StorageChange>): void {
  const { settings } = state;
  const stored = change?.newValue as Partial<Settings> | undefined;
  const isOtherVersion = stored?.version !== undefined && stored.version !== SETTINGS_VERSION;
  if (change && settings.profile && !isOtherVersion && JSON.stringify(stored) !== JSON.stringify(settings))
    void chrome.storage.local.set({ settings });
}

/** Content scripts run in the pages' processes, and by default could write this storage. Firefox cannot forbid that. */
async function keepFromPages(): Promise<void> {
  const { local } = chrome.storage;
  if (local.setAccessLevel) await local.setAccessLevel({ accessLevel: "TRUSTED_CONTEXTS" });
  else local.onChanged.addListener(undoForeignChange);
}

async function readSettings(): Promise<void> {
  // A session has no user to have chosen anything, and making the store would slow its start.
  if (isSessionBrowser) return changeState({ settings: { ...state.settings, profile: "session" } });
  await keepFromPages();
  const { settings } = await chrome.storage.local.get<{ settings?: Settings }>("settings");
  if (settings && settings.version !== SETTINGS_VERSION)
    throw new Error("this profile's settings were saved by a newer Tabwire; install that version again");
  changeState({ settings: { ...state.settings, profile: crypto.randomUUID(), ...settings } });
  if (!settings) await chrome.storage.local.set({ settings: state.settings });
}

let reading: Promise<void> | undefined;

/** Fails if the stored settings are of another version, which might hold rules that this one cannot keep. */
export function loadSettings(): Promise<void> {
  reading ??= readSettings().catch((error) => {
    reading = undefined;
    throw error;
  });
  return reading;
}

export async function changeSettings(change: Partial<Settings>): Promise<void> {
  // The event that asks for a change may be the one that started the worker.
  if (!state.settings.profile) await loadSettings();
  changeState({ settings: { ...state.settings, ...change } });
  await chrome.storage.local.set({ settings: state.settings });
}
