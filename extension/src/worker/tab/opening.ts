// Opening tabs for a run without disturbing the user.
import type { LinkCall } from "../../protocol.gen";
import { state } from "../state";
import { ignore } from "../time";
import { presentId } from "./swaps";

/** Prefixes of keys in `storage.session`: a run's tab groups, and a popup's opener. */
const GROUPS = "groups:";
const OPENER = "opener:";

export async function activeTab(): Promise<chrome.tabs.Tab | undefined> {
  const [focused] = await chrome.tabs.query({ active: true, lastFocusedWindow: true, windowType: "normal" });
  return focused ?? (await chrome.tabs.query({ active: true }))[0];
}

export async function openTab(call: LinkCall): Promise<number> {
  const windowId = (await activeTab())?.windowId;
  const tab =
    windowId === undefined
      ? (await chrome.windows.create({ url: "about:blank", focused: false }))?.tabs?.[0]
      : await chrome.tabs.create({ url: "about:blank", active: false, windowId });
  const id = tab?.id as number;
  await groupForRun(call, id);
  return id;
}

let grouping: Promise<unknown> = Promise.resolve();

/** Puts the tab in the run's group in its window. Popup windows take no groups, which is no failure. */
export function groupForRun(call: LinkCall, tabId: number): Promise<unknown> {
  if (state.session) return Promise.resolve();
  // One at a time, or two tabs opened together would each make a group.
  grouping = grouping.then(() => joinGroup(call, tabId)).catch(ignore);
  return grouping;
}

async function joinGroup({ run, run_name }: LinkCall, tabId: number): Promise<void> {
  const key = GROUPS + run;
  const { windowId } = await chrome.tabs.get(tabId);
  const own = (await chrome.storage.session.get<Record<string, number[]>>(key))[key] ?? [];
  const existing = (await chrome.tabGroups.query({ windowId })).find((group) => own.includes(group.id));
  const groupId = await chrome.tabs.group(
    existing ? { tabIds: tabId, groupId: existing.id } : { tabIds: tabId, createProperties: { windowId } },
  );
  if (existing) return;
  await chrome.tabGroups.update(groupId, { title: run_name });
  await chrome.storage.session.set({ [key]: [...own, groupId] });
}

export const forgetGroups = (run: string): Promise<void> => chrome.storage.session.remove(GROUPS + run);

/** A run may end while the link is down, and a popup may close after its run has ended. What is noted of them goes with the tabs. */
export function forgetWhatCloses(): void {
  const forget = async (stale: (key: string, value: unknown) => boolean) => {
    const noted = Object.entries(await chrome.storage.session.get());
    await chrome.storage.session.remove(noted.filter(([key, value]) => stale(key, value)).map(([key]) => key));
  };
  chrome.tabs.onRemoved.addListener(
    (id) => void forget((key, opener) => key.startsWith(OPENER) && presentId(opener as number) === id),
  );
  chrome.tabGroups.onRemoved.addListener(() => {
    grouping = grouping
      .then(() => chrome.tabGroups.query({}))
      .then((open) =>
        forget((key, own) => key.startsWith(GROUPS) && !open.some(({ id }) => (own as number[]).includes(id))),
      )
      .catch(ignore);
  });
}

export const noteOpener = (popup: number, opener: number): Promise<void> =>
  chrome.storage.session.set({ [OPENER + popup]: opener });

export async function openerOf(popup: number): Promise<number | undefined> {
  const key = OPENER + popup;
  return (await chrome.storage.session.get<Record<string, number>>(key))[key];
}

/** The tabs that this one is noted to have opened, and that are still there. */
export async function openedBy(opener: number): Promise<number[]> {
  const [noted, tabs] = await Promise.all([chrome.storage.session.get(), chrome.tabs.query({})]);
  return tabs.flatMap(({ id }) => (id !== undefined && noted[OPENER + id] === opener ? [id] : []));
}

export const forgetOpener = (popup: number): Promise<void> => chrome.storage.session.remove(OPENER + popup);

/** The tab that opened this one, if it is still there. */
export async function livingOpener(popup: number): Promise<number | undefined> {
  const opener = await openerOf(popup);
  return opener === undefined ? undefined : (await chrome.tabs.get(presentId(opener)).catch(ignore))?.id;
}

/** The tab that was active in each window before the present one, and likewise the focused window. */
const activeIn = new Map<number, { now: number; before: number | undefined }>();
const NO_WINDOW: number = chrome.windows.WINDOW_ID_NONE;
let focus = { now: NO_WINDOW, before: NO_WINDOW };

export function followFocus(): void {
  const activated = ({ windowId, tabId }: { windowId: number; tabId: number }) =>
    activeIn.set(windowId, { now: tabId, before: activeIn.get(windowId)?.now });
  chrome.tabs.onActivated.addListener(activated);
  chrome.windows.onRemoved.addListener((windowId) => activeIn.delete(windowId));
  chrome.windows.onFocusChanged.addListener((now) => {
    if (now !== NO_WINDOW && now !== focus.now) focus = { now, before: focus.now };
  });
  void chrome.tabs.query({ active: true }).then((tabs) => {
    for (const { windowId, id } of tabs)
      if (id !== undefined && !activeIn.has(windowId)) activated({ windowId, tabId: id });
  });
  void chrome.windows.getLastFocused().then(({ id }) => {
    if (id !== undefined && focus.now === NO_WINDOW) focus.now = id;
  }, ignore);
}

/** A tab that a page opens takes the focus, so it is handed back to where the user was. */
export async function giveFocusBack(opened: number): Promise<void> {
  if (state.session) return;
  const { windowId, active } = await chrome.tabs.get(opened);
  const history = activeIn.get(windowId);
  const previous = history?.now === opened ? history.before : history?.now;
  if (active && previous !== undefined) await chrome.tabs.update(previous, { active: true });
  const usersWindow = focus.now === windowId ? focus.before : focus.now;
  const ownWindow = previous === undefined;
  if (ownWindow && usersWindow !== NO_WINDOW) await chrome.windows.update(usersWindow, { focused: true });
}
