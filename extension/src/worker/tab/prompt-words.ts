// What a reply says of each of the browser's prompts, and of the way past it.
import type { PromptKind } from "../../shared/hook-events";
import { quote } from "../../shared/text";
import { traits } from "../browser";
import { isSessionBrowser } from "../session";

interface Traits {
  /** Completes "the page asks". */
  asks: string;
  /** Whether the page gets no input while it stands. */
  modal?: true;
  /** The way out of one that the op dialog cannot dismiss. */
  exit?: string;
}

const RELOAD = "reload the page to close it";

export const PROMPTS: Record<PromptKind, Traits> = {
  location: { asks: "for permission to know the location" },
  notifications: { asks: "for permission to show notifications" },
  camera: { asks: "for permission to use the camera" },
  microphone: { asks: "for permission to use the microphone" },
  clipboard: { asks: "for permission to read the clipboard" },
  midi: { asks: "for permission to use MIDI devices" },
  screens: { asks: "for permission to manage windows" },
  fonts: { asks: "for permission to use the computer's fonts" },
  idle: { asks: "for permission to know when the user is idle" },
  storage: { asks: "for permission to use an embedded site's cookies" },
  editing: { asks: "for permission to use a file", modal: true, exit: RELOAD },
  device: { asks: "to connect to a device" },
  capture: { asks: "to share the screen", modal: true, exit: RELOAD },
  passkey: { asks: "for a passkey or security key", modal: true },
  account: { asks: "to sign in with another site's account" },
  payment: { asks: "for a payment", modal: true },
  share: { asks: "to share something", modal: true, exit: RELOAD },
  print: { asks: "for the print dialog", modal: true, exit: traits.lacks.open_dialog ? "close the tab" : RELOAD },
  // A reload, or another page of the same site, leaves this one standing.
  app: { asks: "to open an application", modal: true, exit: 'navigate to "about:blank" and come back to close it' },
  openFile: { asks: "for a file picker", modal: true, exit: RELOAD },
  saveFile: { asks: "for a file picker, to save a file", modal: true, exit: RELOAD },
  folder: { asks: "for a file picker, to choose a folder", modal: true, exit: RELOAD },
};

export interface Named {
  kind: PromptKind;
  scheme?: string | undefined;
}

const USERS_WAY = isSessionBrowser
  ? "only a person can answer that, by handoff in the user's own browser"
  : "use the op handoff to have the user answer it";

/** What the op emulate needs to grant it in a session. */
const GRANTS: Partial<Record<PromptKind, string>> = {
  location: "geolocation",
  notifications: 'permissions:["notifications"]',
  camera: 'permissions:["camera"]',
  microphone: 'permissions:["microphone"]',
  clipboard: 'permissions:["clipboard-read"]',
};

const wayPast = ({ kind }: Named): string =>
  isSessionBrowser && GRANTS[kind] ? `to grant it, first use the op emulate with ${GRANTS[kind]}` : USERS_WAY;

export const request = ({ kind, scheme }: Named): string =>
  `the page asks ${PROMPTS[kind].asks}${scheme ? ` (${quote(scheme)})` : ""}`;

export function standingWords(prompt: Named): string {
  const { modal, exit = 'dismiss it with the op {"op":"dialog","accept":false}' } = PROMPTS[prompt.kind];
  return `browser prompt: ${request(prompt)}${modal ? ", and gets no input while that stands" : ""}; ${wayPast(prompt)}, or ${exit}`;
}

export function withheldWords(prompt: Named): string {
  const opens =
    prompt.kind === "app" && !isSessionBrowser ? 'to let the browser ask, repeat with dialog:"accept" and ' : "";
  const way = prompt.kind === "openFile" ? "use the op upload on it" : opens + USERS_WAY;
  return `${request(prompt)}; the browser's prompt was not shown; ${way}`;
}

/** A prompt may be refused only because the input was imitated, or the tab is not in front. */
const unlessByHand = traits.imitatesInput ? "; use the op handoff, so that the user asks for it" : "";

export function refusedWords(prompt: Named): string {
  const refused = `${request(prompt)}, which the browser refused`;
  if (isSessionBrowser) return `${refused}; ${wayPast(prompt)}`;
  // No setting stands in for the gesture, and an op that depended on it has failed by itself.
  if (prompt.kind === "clipboard" && traits.lacks.gesture) return refused;
  const isSetting = PROMPTS[prompt.kind].asks.startsWith("for permission");
  return isSetting ? `${refused}; the user can allow it in the site's settings, by handoff` : refused + unlessByHand;
}

export const appTabWords = (tab: number): string =>
  `${request({ kind: "app" })} from new tab ${tab}, where the browser's prompt for that may stand; ${USERS_WAY}, or close that tab`;

export const emptyTabWords = (tab: number): string =>
  `new tab ${tab} loaded nothing: its address has no page, or asks to open an application, whose prompt may stand there; ${USERS_WAY}, or close that tab`;
