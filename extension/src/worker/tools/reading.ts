// The tools that only look: observe, read, assert and logs.
import type { AssertParams, AssertResult, LogsParams, ObserveParams, PageResult, ReadParams } from "../../protocol.gen";

import { fold, quote } from "../../shared/text";
import { judge } from "../ops/conditions";
import { findTarget, lastingSelectorOf } from "../ops/target";
import { refuseSite, siteAllowed } from "../sites";
import { skipFrame, TOP } from "../tab/frames";
import type { LogKind } from "../tab/logs";
import { BLANK, ifBlank, steadily } from "../view/gather";
import { resultOf, showPage } from "../view/page";
import { showProse } from "../view/prose";
import { fitting, titleLine } from "../view/table";
import type { Work } from "../work";
import { begin } from "./begin";

const loadingNote = async (work: Work): Promise<string[]> =>
  work.tab.loading.pending.has(TOP) && (await chrome.tabs.get(work.tab.id)).status === "loading"
    ? ["still loading"]
    : [];

export async function observe(work: Work, { find, text, view }: ObserveParams): Promise<PageResult> {
  await begin(work);
  return work.looking({ op: "observe" }, async () => {
    const { scope, wait_ms } = work.call;
    const root = scope
      ? await findTarget(work, { ref: scope }, { purpose: "any", until: Date.now() + wait_ms, evenDisabled: true })
      : undefined;
    return showPage(work, await loadingNote(work), {
      find: find?.trim() || undefined,
      text,
      view,
      root,
      mayRepeat: true,
    });
  });
}

export async function read(work: Work, params: ReadParams): Promise<PageResult> {
  await begin(work);
  return work.looking({ op: "read" }, () => showProse(work, [], params));
}

export async function assert(work: Work, params: AssertParams): Promise<AssertResult> {
  await begin(work);
  const { contains, url_includes, ref_visible } = params;
  return work.looking({ op: "assert", contains, url_includes, ref_visible }, async () => {
    let selector: string | undefined;
    const { holds, text: found } = await judge(work, params, Date.now() + (params.timeout_ms ?? 0), {
      async noteTarget(target) {
        if (work.call.trace) selector = await lastingSelectorOf(work, target).catch(skipFrame);
      },
    });
    const text = work.tab.logs.secrets.unusual(found);
    const about = await steadily(work, () => work.tab.frames.call(TOP, "about")).catch(ifBlank(BLANK));
    // The verdict comes first, even before what is noted of the tab.
    work.notes.unshift(`${holds ? "PASS" : "FAIL"}: ${text}`);
    return {
      ...resultOf(work, about, holds ? [] : [titleLine(work, about)]),
      pass: holds,
      ...(work.call.trace ? { steps: [{ op: "assert", ok: holds, text, ...(selector ? { selector } : {}) }] } : {}),
    };
  });
}

export async function logs(work: Work, { kind = "console", find }: LogsParams): Promise<PageResult> {
  await begin(work);
  work.tab.dialogs.refuse();
  const { url = "", title = "" } = await chrome.tabs.get(work.tab.id);
  for (const site of [url, ...work.tab.driver.sites()]) refuseSite(work.call, site);
  const entries = work.tab.logs.entries[kind as LogKind].filter(({ sites, source }) =>
    [...sites, ...(source?.sites ?? [])].every((site) => siteAllowed(work.call, site)),
  );
  const lines = entries.map((entry) => entry.line()).filter((line) => !find || fold(line).includes(fold(find)));
  const newest = fitting(lines.toReversed(), work.maxChars - 100).reverse();
  const none = `no ${kind} entries${find ? ` match ${quote(find)}` : ""} since the tab was first driven`;
  const cut =
    lines.length > newest.length ? [`+${lines.length - newest.length} earlier; raise max_chars or use find`] : [];
  return resultOf(work, { url, title }, lines.length ? [...cut, ...newest] : [none]);
}
