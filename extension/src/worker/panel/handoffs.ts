// What agents have asked of the user. A request outlives the op that made it, and the worker.
import type { LinkCall } from "../../protocol.gen";
import type { Handoff, Verdict } from "../../shared/panel";
import { openerOf } from "../tab/opening";
import { ignore } from "../time";
import { closeRequestWindow, openRequestWindow, showTab } from "./windows";

/** An answer that no op came for is too old to vouch for a page after this. */
const ANSWER_LIFE_MS = 10 * 60_000;

export interface Request extends Handoff {
  run: string;
  opener?: number | undefined;
  windowId?: number | undefined;
  answer?: { verdict: Verdict; time: number };
}

let requests: Request[] = [];
let loaded: Promise<void> = Promise.resolve();
let changed: () => void = ignore;

export function keepHandoffs(onChange: () => void): void {
  changed = onChange;
  loaded = chrome.storage.session.get<{ handoffs?: Request[] }>("handoffs").then(({ handoffs = [] }) => {
    requests = handoffs;
    changed();
  });
}

function save(): Promise<void> {
  changed();
  return chrome.storage.session.set({ handoffs: requests });
}

export const openHandoffs = (): Handoff[] =>
  requests.filter(({ answer }) => !answer).map(({ id, agent, tab, text }) => ({ id, agent, tab, text }));

const isStale = ({ answer }: Request): boolean => answer !== undefined && Date.now() - answer.time > ANSWER_LIFE_MS;

/** A popup that the user was signing in with may have closed itself since the last try. */
async function adoptOrphan(run: string, tab: number, text: string): Promise<void> {
  const elsewhere = requests.find((request) => request.run === run && request.text === text && request.tab !== tab);
  if (elsewhere?.opener === tab && !(await chrome.tabs.get(elsewhere.tab).catch(ignore))) await move(elsewhere, tab);
}

/** Shows a new request, or takes up the same one where an earlier try left it. A run has one for each tab. */
export async function ask(call: LinkCall, tab: number, text: string): Promise<Request> {
  await loaded;
  await adoptOrphan(call.run, tab, text);
  const earlier = requests.find((request) => request.run === call.run && request.tab === tab);
  const repeated = earlier?.text === text && !isStale(earlier) ? earlier : undefined;
  if (repeated?.answer) return repeated;
  const request: Request = repeated ?? { id: crypto.randomUUID(), run: call.run, agent: call.run_name, tab, text };
  if (!repeated) {
    await withdraw((other) => other === earlier || isStale(other));
    request.opener = await openerOf(tab);
    requests.push(request);
    await showTab(tab);
  }
  // A repeat must not take the keyboard from someone who is typing a password.
  request.windowId = await openRequestWindow(request, !repeated);
  await save();
  return request;
}

export async function answer(id: string, verdict: Verdict): Promise<void> {
  await loaded;
  const request = requests.find((each) => each.id === id && !each.answer);
  if (!request) return;
  request.answer = { verdict, time: Date.now() };
  await Promise.all([save(), closeRequestWindow(request)]);
}

/** Carries a request over from a popup that has closed to the tab that opened it. */
export async function move(request: Request, tab: number): Promise<void> {
  await withdraw((other) => other !== request && other.run === request.run && other.tab === tab);
  request.tab = tab;
  await save();
}

export async function withdraw(which: (request: Request) => boolean): Promise<void> {
  await loaded;
  const gone = requests.filter(which);
  if (!gone.length) return;
  requests = requests.filter((request) => !gone.includes(request));
  await Promise.all([save(), ...gone.map(closeRequestWindow)]);
}
