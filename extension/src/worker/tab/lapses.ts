// Which tabs have emulation or mocks, and which have lost them without their agent's knowing. It outlives the worker.
import type { LinkCall } from "../../protocol.gen";
import { Failure } from "../../shared/failure";
import { state } from "../state";
import { presentId } from "./swaps";

const MOST_KEPT = 200;

export interface Setup {
  tab: number;
  run: string;
  emulation: boolean;
  mocks: boolean;
  /** Why it ended, if it has. */
  ended?: string;
}

let setups: Setup[] = [];

function keep(kept: Setup[]): Promise<void> {
  setups = kept.slice(-MOST_KEPT);
  return chrome.storage.session.set({ setups });
}

const isLive = (setup: Setup, tab: number): boolean => setup.tab === tab && !setup.ended;

export const noteSetup = (setup: Setup): Promise<void> =>
  keep([...setups.filter((other) => !isLive(other, setup.tab)), ...(setup.emulation || setup.mocks ? [setup] : [])]);

export function noteEnded(tab: number, ended: string): void {
  void keep(setups.map((setup) => (isLive(setup, tab) ? { ...setup, ended } : setup)));
}

/** Gives the tabs whose setup an earlier worker left behind. */
export async function restoreSetups(): Promise<number[]> {
  ({ setups = [] } = await chrome.storage.session.get<{ setups?: Setup[] }>("setups"));
  const left = setups.filter(({ ended }) => !ended).map(({ tab }) => tab);
  for (const tab of left) noteEnded(tab, "the extension restarted");
  return left;
}

/** Whoever may use a session shares its tabs. */
const lapseIn = (tab: number, { run }: LinkCall): Setup | undefined =>
  setups.find((setup) => setup.ended && presentId(setup.tab) === tab && (state.session || setup.run === run));

export const namesOf = ({ emulation, mocks }: Pick<Setup, "emulation" | "mocks">): string =>
  [emulation && "emulation", mocks && "mocks"].filter(Boolean).join(" and ");

export function lapseWords(tab: number, call: LinkCall): string | undefined {
  const lapse = lapseIn(tab, call);
  const since = lapse?.mocks ? ", and requests since then have gone to the real server" : "";
  return lapse && `the ${namesOf(lapse)} of tab ${tab} ended when ${lapse.ended}${since}`;
}

/** Fails once, since a note could go unread while the agent acts on a page that is not as it set it up. */
export function refuseLapsed(tab: number, call: LinkCall): void {
  const [lapse, words] = [lapseIn(tab, call), lapseWords(tab, call)];
  if (!lapse) return;
  void keep(setups.filter((setup) => setup !== lapse));
  throw new Failure(
    "emulation_ended",
    `${words}. This was not done; set that up again, or repeat this to go on without`,
  );
}
