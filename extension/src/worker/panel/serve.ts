// Keeps the badge and the extension's own pages up to date, and obeys those pages alone.
import { type Command, PANEL_PORT, type Panel } from "../../shared/panel";
import { head, squash } from "../../shared/text";
import { link } from "../link";
import { addObserver } from "../observers";
import { changeSettings, loadSettings, state, stateChanges } from "../state";
import { ignore } from "../time";
import { activityObserver, agents } from "./activity";
import { showBadge } from "./badge";
import { answer, keepHandoffs, openHandoffs, withdraw } from "./handoffs";
import { showTab } from "./windows";

const MOST_NAME_CHARS = 40;

const pages = new Set<chrome.runtime.Port>();

function refresh(): void {
  const { paused, name, blockedSites } = state.settings;
  const panel: Panel = {
    connected: state.connected,
    trouble: state.trouble,
    noSiteAccess: state.noSiteAccess,
    paused,
    pausedAll: state.sync.paused_all === true,
    name,
    knownAs: state.sync.name,
    blockedSites,
    agents: agents(),
    handoffs: openHandoffs(),
  };
  showBadge(panel);
  for (const page of pages) page.postMessage(panel);
}

async function obey(command: Command): Promise<void> {
  await loadSettings();
  switch (command.verb) {
    case "pause":
    case "resume":
      return changeSettings({ paused: command.verb === "pause" });
    case "reconnect":
      return link.connect();
    case "rename":
      return changeSettings({ name: head(squash(command.name), MOST_NAME_CHARS).trim().toWellFormed() });
    case "block":
    case "unblock": {
      const others = state.settings.blockedSites.filter((site) => site !== command.site);
      return changeSettings({ blockedSites: command.verb === "block" ? [...others, command.site].sort() : others });
    }
    case "show":
      return showTab(command.tab);
    case "answer":
      return answer(command.id, command.verdict);
  }
}

async function welcome(port: chrome.runtime.Port): Promise<void> {
  if (port.name !== PANEL_PORT) return;
  // A content script has the extension's id too. Only the origin, which the browser vouches for, tells them apart.
  if (port.sender?.origin !== location.origin) return port.disconnect();
  port.onMessage.addListener((command: Command) => void obey(command).catch(console.warn));
  let gone = false;
  port.onDisconnect.addListener(() => {
    gone = true;
    pages.delete(port);
  });
  // A worker that has just started must not show a paused profile as running.
  await loadSettings().catch(ignore);
  if (!gone) pages.add(port);
  refresh();
}

export function servePanel(): void {
  chrome.runtime.onConnect.addListener(welcome);
  stateChanges.listen(refresh);
  keepHandoffs(refresh);
  addObserver(activityObserver(refresh));
  addObserver({ runEnded: (run) => withdraw((request) => request.run === run) });
}
