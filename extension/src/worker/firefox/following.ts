// Passes on what Firefox says of all tabs to the drivers that are attached.
import type { DrivenTab } from "../driver/driver";
import { state } from "../state";
import { type History, notePosted, postedTabs } from "./history";
import type { Moves, Navigated } from "./moves";

const RETURN_MS = 1000;

interface Following {
  readonly tab: DrivenTab;
  readonly moves: Moves;
  readonly history: History;
  detach(): Promise<void>;
}

export function followTabs(attached: Map<number, Following>, stopped: () => void): void {
  const navigation = chrome.webNavigation;
  for (const [events, method] of [
    [navigation.onBeforeNavigate, "onBeforeNavigate"],
    [navigation.onCommitted, "onCommitted"],
    [navigation.onDOMContentLoaded, "onDOMContentLoaded"],
    [navigation.onCompleted, "onCompleted"],
    [navigation.onErrorOccurred, "onErrorOccurred"],
    [navigation.onHistoryStateUpdated, "onStayed"],
    [navigation.onReferenceFragmentUpdated, "onStayed"],
  ] as const)
    events.addListener((event: { tabId: number }) =>
      attached.get(event.tabId)?.moves[method](event as unknown as Navigated),
    );
  navigation.onCommitted.addListener((event) => {
    if (event.frameId !== 0 || event.url === "about:blank") return;
    notePosted(event.tabId, event);
    attached.get(event.tabId)?.history.note(event);
  });
  chrome.tabs.onRemoved.addListener((id) => postedTabs.delete(id));
  // The next call attaches again, and so learns how things stand.
  chrome.tabs.onUpdated.addListener((id, { discarded }) => void (discarded && attached.get(id)?.detach()));
  // Taking away its access to sites is how a user of Firefox says stop.
  chrome.permissions.onRemoved.addListener(({ origins }) => origins?.length && attached.size && stopped());
  // A background page that is stopped comes back only for an event.
  chrome.runtime.onSuspend.addListener(() => {
    if (state.connected) void chrome.alarms.create("return", { when: Date.now() + RETURN_MS });
  });
  chrome.runtime.onMessage.addListener(({ download, opening }: Record<string, unknown>, sender) => {
    const tab = attached.get(sender.tab?.id ?? -1)?.tab;
    if (typeof download === "string") tab?.onEvent({ type: "download", url: download });
    if (opening) tab?.onEvent({ type: "windowOpening" });
  });
}
