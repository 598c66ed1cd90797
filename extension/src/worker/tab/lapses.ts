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
  /** Whether a reply has said so. It is kept until the run's next call, since that reply may be lost. */
  told?: boolean;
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

/** Call when replies may have been lost. */
export function retellLapses(): void {
  if (setups.some(({ told }) => told)) void keep(setups.map((setup) => ({ ...setup, told: false })));
}

/** Gives the tabs whose setup an earlier worker left behind. */
export async function restoreSetups(): Promise<number[]> {
  ({ setups = [] } = await chrome.storage.session.get<{ setups?: Setup[] }>("setups"));
  retellLapses();
  const left = setups.filter(({ ended }) => !ended).map(({ tab }) => tab);
  for (const tab of left) noteEnded(tab, "the extension restarted");
  return left;
}

/** Whoever may use a session shares its tabs. */
const lapsesIn = (tab: number, { run }: LinkCall): Setup[] =>
  setups.filter((setup) => setup.ended && presentId(setup.tab) === tab && (state.session || setup.run === run));

const untold = (lapses: Setup[]): Setup | undefined => lapses.find(({ told }) => !told);

export const namesOf = ({ emulation, mocks }: Pick<Setup, "emulation" | "mocks">): string =>
  [emulation && "emulation", mocks && "mocks"].filter(Boolean).join(" and ");

export function lapseWords(tab: number, call: LinkCall): string | undefined {
  const lapse = untold(lapsesIn(tab, call));
  const since = lapse?.mocks ? ", and requests since then have gone to the real server" : "";
  return lapse && `the ${namesOf(lapse)} of tab ${tab} ended when ${lapse.ended}${since}`;
}

/** Fails once, since a note could go unread while the agent acts on a page that is not as it set it up. */
export function refuseLapsed(tab: number, call: LinkCall): void {
  const lapses = lapsesIn(tab, call);
  if (!lapses.length) return;
  const [lapse, words] = [untold(lapses), lapseWords(tab, call)];
  const unheard = setups.filter((setup) => !(setup.told && lapses.includes(setup)));
  void keep(unheard.map((setup) => (setup === lapse ? { ...setup, told: true } : setup)));
  if (!lapse) return;
  throw new Failure(
    "emulation_ended",
    `${words}. This was not done; set that up again, or repeat this to go on without`,
  );
}
