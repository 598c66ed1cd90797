// The tools that choose and move tabs: status, tabs, navigate and act.

import {
  type ActParams,
  type ActResult,
  LinkForget,
  LinkHold,
  type LinkStatusResult,
  type NavigateParams,
  type PageResult,
  type Tab as TabInfo,
  type TabsParams,
  type TabsResult,
} from "../../protocol.gen";
import { Failure } from "../../shared/failure";
import { opIs } from "../../shared/ops";
import { clip, quote, squash } from "../../shared/text";
import { link } from "../link";
import { runBatch } from "../ops/batch";
import { waitUntil } from "../ops/settle";
import { addressToOpen, isOfUnknownSite, siteAllowed } from "../sites";
import { isPaused, state } from "../state";
import { activeTab, forgetOpener, livingOpener } from "../tab/opening";
import { knownTab, releaseIfIdle, tabOf } from "../tab/registry";
import { ignore } from "../time";
import { showPage, withinBudget } from "../view/page";
import { refNumber } from "../view/refs";
import { fitting } from "../view/table";
import type { Work } from "../work";
import { noSuchTab } from "../work";
import { begin } from "./begin";

function infoOf(work: Work, tab: chrome.tabs.Tab, target = work.target): TabInfo {
  const id = tab.id as number;
  const url = tab.url || tab.pendingUrl || "";
  const open = siteAllowed(work.call, url) && !isOfUnknownSite(work.call, url) && !isPaused();
  const holder = work.holderOf(id);
  const address = knownTab(id)?.logs.secrets.address(url) ?? url;
  // A page with no title has its address for one.
  const title = knownTab(id)?.logs.secrets.address(tab.title ?? "") ?? tab.title ?? "";
  return {
    id,
    title: open ? title.toWellFormed() : "",
    url: open || url === "about:blank" ? address : "",
    active: tab.active,
    ...(id === target ? { target: true } : {}),
    ...(holder ? { held_by: holder } : {}),
  };
}

export async function status(work: Work): Promise<LinkStatusResult> {
  const id = work.named ?? work.target;
  const tab = id === undefined ? undefined : await chrome.tabs.get(id).catch(ignore);
  const known = knownTab(id);
  const attached =
    tab !== undefined && known !== undefined && (known.attached || known.driver.lockedOut) && !work.holderOf(known.id);
  const lost = id !== undefined && id === work.target ? `tab ${id} was closed` : work.call.lost;
  return {
    tab_attached: attached,
    paused: state.settings.paused,
    ...(tab ? { target: infoOf(work, tab, id) } : lost ? { lost } : {}),
  };
}

async function listing(work: Work, lead: string[] = [], target?: number): Promise<TabsResult> {
  const all = await chrome.tabs.query({});
  const tabs = all.map((tab) => infoOf(work, tab, target));
  const lines = tabs.map(({ id, title, url, active, target, held_by }, index) => {
    const marks = [
      active && "active",
      target && "target",
      held_by && `held by ${quote(held_by)}`,
      all[index]?.discarded && "discarded",
    ].filter(Boolean);
    const page = url || title ? `${quote(clip(squash(title), 60))} ${clip(url, 120)}` : "(denied site)";
    return `tab ${id} ${page}${marks.length ? ` (${marks.join(", ")})` : ""}`;
  });
  const shown = fitting(lines, work.maxChars - lead.join("\n").length - 40);
  const cut = shown.length < lines.length ? [`+${lines.length - shown.length} more; raise max_chars`] : [];
  return { text: withinBudget([...lead, ...shown, ...cut].join("\n") || "no tabs are open", work.maxChars), tabs };
}

async function close(work: Work): Promise<TabsResult> {
  const id = work.named ?? work.target;
  if (id === undefined) throw new Failure("no_tab", "this run has no target to close; give tabId");
  const info = await chrome.tabs.get(id).catch(ignore);
  if (!info) throw id === work.target ? new Failure("tab_closed", `tab ${id} was closed already`) : noSuchTab(id);
  const holder = work.holderOf(id);
  if (holder)
    throw new Failure(
      "tab_held",
      `tab ${id} is held by the run ${quote(holder)}; leave it, or wait until that run has idled two minutes`,
    );
  if (!siteAllowed(work.call, info.url || info.pendingUrl || "") && id !== work.target)
    throw new Failure("site_denied", `tab ${id} shows a site that the user's rules deny; leave it to the user`);
  // A browser with no tab left would exit.
  if ((await chrome.tabs.query({})).length === 1) await chrome.tabs.create({ url: "about:blank", active: false });
  const tab = tabOf(id);
  const endTurn = await tab.takeTurn();
  let asked = false;
  try {
    if (/^http/.test(info.url ?? "") && !info.discarded) await tab.attach().catch(ignore);
    tab.dialogs.policy = {
      accept: false,
      dismiss: false,
      note: ignore,
      answered: ({ type }) => {
        asked ||= type === "beforeunload";
      },
    };
    if ((await tab.driver.mayLeave?.({})) !== false) chrome.tabs.remove(id).catch(ignore);
    await waitUntil(work, Date.now() + 10_000, () => tab.closed || asked);
  } finally {
    tab.dialogs.policy = undefined;
    endTurn();
    releaseIfIdle(tab);
  }
  if (asked)
    throw new Failure(
      "not_applied",
      `tab ${id} asked "leave this page?" and stays open; to lose what is unsaved, first navigate it to about:blank with dialog:"accept"`,
    );
  if (!tab.closed)
    throw new Failure(
      "page_blocked",
      `tab ${id} has not closed; a dialog may hold it, which the user may have to close`,
    );
  const lead = [`closed tab ${id}`];
  const { run } = work.call;
  const opener = await livingOpener(id);
  await Promise.all([forgetOpener(id), link.request(LinkForget, { run, tab: id })]);
  // With nowhere to go back to, the closed tab stays the target, so that no call slides to the user's tab.
  const next = id === work.target ? (opener ?? (state.session && (await activeTab())?.id)) : undefined;
  if (next === undefined || !(await link.request(LinkHold, { run, tab: next }).then(() => true, ignore)))
    return listing(work, lead);
  const moved = next === opener ? `its opener, tab ${next}, is the target again` : `tab ${next} is the target now`;
  return listing(work, [...lead, moved], next);
}

export async function tabs(work: Work, { action = "list", url, tabId }: TabsParams): Promise<TabsResult> {
  if (action === "list") return listing(work);
  if (action === "close") return close(work);
  let page: PageResult;
  if (action === "new") page = await navigate(work, { url: url ?? "about:blank", new_tab: true });
  else {
    if (tabId === undefined) throw new Failure("invalid_params", "select needs tabId; list the tabs to find it");
    await begin(work);
    page = await work.looking({ op: "select_tab" }, () => showPage(work, []));
  }
  return { ...page, tabs: (await listing(work)).tabs };
}

export async function navigate(work: Work, { url, dialog, dialog_text, new_tab }: NavigateParams): Promise<PageResult> {
  const address = addressToOpen(work.call, url);
  await (new_tab ? work.startOnNew() : work.start({ leaving: true, blind: true }));
  if (new_tab && address === "about:blank") return showPage(work, []);
  return runBatch(work, [{ op: "navigate", url: address, dialog, dialog_text }], true);
}

export async function act(work: Work, { ops }: ActParams): Promise<ActResult> {
  // A ref cannot be mistaken for anything in another tab, and waiting harms nothing.
  const blind = ops.some((op) => !opIs(op, "only_looks") && refNumber(op.ref ?? "") === undefined);
  const opening = ops.find((op) => !opIs(op, "sets_up"));
  const leaving = opIs(opening, "opens_url");
  const loading = !leaving && opIs(opening, "leaves_page");
  await begin(work, { leaving, loading, forUser: opIs(ops[0], "for_user"), blind });
  return runBatch(work, ops);
}
