// The toolbar button's badge and tooltip.
import type { Panel } from "../../shared/panel";
import { ignore } from "../time";

type Look = [text: string, color: string, title: string];

function lookOf({ paused, pausedAll, connected, handoffs, agents }: Panel): Look {
  const held = agents.flatMap((agent) => agent.tabs).length;
  if (paused || pausedAll) return ["II", "#b45309", "paused"];
  if (handoffs.length) return ["?", "#be185d", "an agent is waiting for you"];
  if (!connected) return ["off", "#5b6472", "not connected"];
  if (held) return [String(held), "#0f766e", `agents hold ${held} ${held === 1 ? "tab" : "tabs"}`];
  return ["", "#0f766e", "connected"];
}

let shown = "";

export function showBadge(panel: Panel): void {
  const [text, color, title] = lookOf(panel);
  if (title === shown) return;
  shown = title;
  Promise.all([
    chrome.action.setBadgeText({ text }),
    chrome.action.setBadgeBackgroundColor({ color }),
    chrome.action.setBadgeTextColor({ color: "#fff" }),
    chrome.action.setTitle({ title: `Tabwire: ${title}` }),
  ]).catch(ignore);
}
