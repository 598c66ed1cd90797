// Tells the service of each op as it starts and ends, so that a record shows how far a batch got.

import { type ActParams, LinkProgress, type LinkProgressParams } from "../../protocol.gen";
import { link } from "../link";
import type { Action, Observer } from "../observers";
import { siteAllowed } from "../sites";
import { ignore } from "../time";

/** The ops of a call that asks for progress. */
const opsOf = ({ call }: Action): unknown[] => (call.progress && (call.args as ActParams).ops) || [];

const send = (progress: LinkProgressParams) => link.request(LinkProgress, progress).catch(ignore);

async function pageOf({ call, tab }: Action): Promise<Pick<LinkProgressParams, "tab" | "url" | "title">> {
  const { url, title } = (await chrome.tabs.get(tab.id).catch(ignore)) ?? {};
  if (!url || ![url, ...tab.driver.sites()].every((site) => siteAllowed(call, site))) return {};
  // A page with no title is given its address for one.
  const untitled = !title || (url.includes(title) && title.includes(new URL(url).host));
  return { tab: tab.id, url, title: untitled ? "" : title };
}

export const progress: Observer = {
  async beforeOp(action) {
    const index = opsOf(action).indexOf(action.op);
    if (index >= 0) void send({ call: action.call.id, index, target: action.target?.name });
  },

  async afterOp(action, { op, ok, text, target, secret, selector, to_selector }) {
    const ops = opsOf(action);
    const index = ops.indexOf(action.op);
    if (index < 0) return;
    const ended = { call: action.call.id, index, step: { op, ok, text, target, secret, selector, to_selector } };
    // The reply follows the last op, and names the page.
    if (ok && index === ops.length - 1) void send(ended);
    else await send({ ...ended, ...(await pageOf(action)) });
  },
};
