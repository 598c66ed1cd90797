// The toolbar popup.
import { ALL_SITES, type Panel } from "../shared/panel";
import { patternFor, siteRefusal } from "../shared/sites";
import { agentCard } from "./agents";
import { button, byId, element, onPress, redraw } from "./dom";
import { handoffCard } from "./handoff";
import { diagnose } from "./trouble";
import { follow, send, type Tabs } from "./worker";

const nameField = byId<HTMLInputElement>("name");
let ownWindow: number | undefined;

const siteName = (pattern: string): string => pattern.replace(/^\*\./, "");

function drawStatus({ paused: pausedHere, pausedAll, connected, trouble, noSiteAccess }: Panel): void {
  const paused = pausedHere || pausedAll;
  const status = paused ? "Paused" : connected ? "Connected" : trouble ? "Not connected" : "Connecting…";
  // Writing the same words again would have a screen reader say them again.
  if (byId("status").textContent !== status) byId("status").textContent = status;
  document.body.dataset.state = paused ? "paused" : connected ? "connected" : "off";
  byId("pause").textContent = paused ? "Resume" : "Pause";
  byId("pause").hidden = pausedAll;
  byId("paused").hidden = !pausedHere || pausedAll;
  byId("paused-all").hidden = !pausedAll;
  byId("no-access").hidden = !noSiteAccess;

  const { cause, remedy, command } = diagnose(trouble);
  const advice = [
    element("h2", "", cause),
    element("p", "", remedy),
    ...(command ? [element("code", "", command)] : []),
  ];
  redraw(byId("trouble"), !connected && trouble ? [element("div", "card", ...advice)] : []);
}

function drawSites({ blockedSites }: Panel, tabs: Tabs): void {
  const url = [...tabs.values()].find((tab) => tab.active && tab.windowId === ownWindow)?.url ?? "";
  const site = siteRefusal({ allow: [], deny: blockedSites, own: [] }, url) ? undefined : patternFor(url);
  const block = site ? [button("block", "wide", () => send({ verb: "block", site }), `Block ${siteName(site)}`)] : [];
  const rows = blockedSites.map((site) => {
    const unblock = button(`unblock ${site}`, "plain", () => send({ verb: "unblock", site }), "Unblock");
    unblock.ariaLabel = `Unblock ${siteName(site)}`;
    return element("li", "", element("span", "", siteName(site)), unblock);
  });
  redraw(byId("sites"), [...block, ...(rows.length ? [element("ul", "blocked", ...rows)] : [])]);
}

function draw(panel: Panel, tabs: Tabs): void {
  drawStatus(panel);
  redraw(
    byId("handoffs"),
    panel.handoffs.map((handoff) => handoffCard(handoff, tabs)),
  );
  const cards = panel.agents.map((agent) => agentCard(agent, tabs));
  redraw(byId("agents"), cards.length ? cards : [element("p", "quiet", "No agent is using this profile.")]);
  drawSites(panel, tabs);
  if (document.activeElement !== nameField) nameField.value = panel.name;
  nameField.placeholder = panel.name ? "" : panel.knownAs;
}

// Pause must work from the first moment, before the worker has answered.
onPress(byId("pause"), () => send({ verb: document.body.dataset.state === "paused" ? "resume" : "pause" }));

onPress(byId("allow"), () => void chrome.permissions.request(ALL_SITES));

const rename = () => send({ verb: "rename", name: nameField.value });
nameField.onchange = rename;
// The popup closes at a click anywhere else, with no change event.
addEventListener("blur", () => document.activeElement === nameField && rename());

void chrome.windows.getCurrent().then(({ id }) => {
  ownWindow = id;
  follow(draw);
  send({ verb: "reconnect" });
});
