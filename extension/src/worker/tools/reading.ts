// The tools that only look: observe, read and assert.
import type { AssertParams, AssertResult, ObserveParams, PageResult, ReadParams } from "../../protocol.gen";

import { judge } from "../ops/conditions";
import { findNamed, lastingSelectorOf } from "../ops/target";
import { skipFrame, TOP } from "../tab/frames";
import { aboutClosed, steadily } from "../view/gather";
import { resultOf, showPage } from "../view/page";
import { showProse } from "../view/prose";
import { titleLine } from "../view/table";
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
    const root = await findNamed(work, { ref: scope }, Date.now() + wait_ms);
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
  const { ref, selector } = params;
  return work.looking({ op: "read", ref, selector }, async () =>
    showProse(work, [], params, await findNamed(work, params, Date.now() + work.call.wait_ms)),
  );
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
    const about = await steadily(work, () => work.tab.frames.call(TOP, "about")).catch(aboutClosed);
    // The verdict comes first, even before what is noted of the tab.
    work.notes.unshift(`${holds ? "PASS" : "FAIL"}: ${text}`);
    return {
      ...resultOf(work, about, holds ? [] : [titleLine(work, about)]),
      pass: holds,
      ...(work.call.trace ? { steps: [{ op: "assert", ok: holds, text, ...(selector ? { selector } : {}) }] } : {}),
    };
  });
}
