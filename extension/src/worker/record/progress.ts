// Tells the service how far a batch has got. An op's start is written with the call, or with the end of the op before,
// and the last op's end with the reply. So a quick op on its own sends nothing.

import { type ActParams, type LinkCall, LinkProgress, type LinkProgressParams } from "../../protocol.gen";
import { link } from "../link";
import type { Action, Observer } from "../observers";
import { siteAllowed } from "../sites";
import type { Tab } from "../tab/tab";
import { ignore } from "../time";

/** How long an op may take before the record is given its element, in case it never ends. */
const QUICK_MS = 200;

const naming = new WeakMap<Action, ReturnType<typeof setTimeout>>();
/** Where each call was when it began, or last told of its page. */
const places = new WeakMap<LinkCall, string>();

const placeOf = ({ id, loading }: Tab) => `${id} ${loading.commits} ${loading.stays}`;

/** The ops of a call that asks for progress. */
const opsOf = ({ call }: Action): unknown[] => (call.progress && (call.args as ActParams).ops) || [];

const send = (progress: LinkProgressParams) => link.request(LinkProgress, progress).catch(ignore);

async function pageOf({ call, tab }: Action): Promise<Pick<LinkProgressParams, "tab" | "url" | "title">> {
  const { url, title } = (await chrome.tabs.get(tab.id).catch(ignore)) ?? {};
  if (!url || ![url, ...tab.driver.sites()].every((site) => siteAllowed(call, site))) return {};
  // A page with no title is given its address for one.
  const untitled = !title || (url.includes(title) && title.includes(new URL(url).host));
  // The tab knows passwords that the record does not, such as one whose op was cut off.
  const { secrets } = tab.logs;
  return { tab: tab.id, url: secrets.address(url), title: untitled ? "" : secrets.address(title).toWellFormed() };
}

export const progress: Observer = {
  async callStarted(tab, call) {
    if (!places.has(call)) places.set(call, placeOf(tab));
  },

  async beforeOp(action) {
    const index = opsOf(action).indexOf(action.op);
    const name = () => action.target && send({ call: action.call.id, index, target: action.target.name });
    if (index >= 0) naming.set(action, setTimeout(name, QUICK_MS));
  },

  async afterOp(action, { op, ok, text, target, secret, selector, to_selector }) {
    clearTimeout(naming.get(action));
    const { call, tab } = action;
    const ops = opsOf(action);
    const index = ops.indexOf(action.op);
    const moved = places.get(call) !== placeOf(tab);
    if (index < 0 || (ok && index === ops.length - 1 && !moved)) return;
    places.set(call, placeOf(tab));
    // The reply of a failed call does not name its page.
    const page = moved || !ok ? await pageOf(action) : {};
    await send({ call: call.id, index, step: { op, ok, text, target, secret, selector, to_selector }, ...page });
  },
};
