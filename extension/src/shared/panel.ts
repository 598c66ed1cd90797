// What the worker and the extension's own pages say to each other, over a port.

export const PANEL_PORT = "panel";

export const ALL_SITES = { origins: ["<all_urls>"] };

/** One thing that a run did. It never holds what was typed. */
export interface Deed {
  time: number;
  op: string;
  /** The element's label, or the site that was opened. */
  object: string;
  ok: boolean;
}

export interface Agent {
  run: string;
  name: string;
  tabs: number[];
  /** Newest first. */
  deeds: Deed[];
}

/** What an agent has asked of the user, with the op `handoff`. */
export interface Handoff {
  id: string;
  agent: string;
  tab: number;
  text: string;
}

export type Verdict = "done" | "declined";

/** All that the pages show. The worker sends it whole whenever it changes. */
export interface Panel {
  connected: boolean;
  trouble: string;
  noSiteAccess: boolean;
  /** This profile's own Pause, and Pause all. */
  paused: boolean;
  pausedAll: boolean;
  /** The name that the user gave this profile, and the one that agents know it by. */
  name: string;
  knownAs: string;
  blockedSites: string[];
  agents: Agent[];
  handoffs: Handoff[];
}

export type Command =
  | { verb: "pause" | "resume" | "reconnect" }
  | { verb: "rename"; name: string }
  | { verb: "block" | "unblock"; site: string }
  | { verb: "show"; tab: number }
  | { verb: "answer"; id: string; verdict: Verdict };
