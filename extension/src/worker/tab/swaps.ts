// The browser gives a tab another id when it discards or swaps it. To a run it is the same tab.
import { LinkSwap, type LinkSwapParams } from "../../protocol.gen";
import { keepNewest } from "../../shared/bounded";
import { link } from "../link";

const MOST_SWAPS = 1000;

/** Each id that is out of use, with the one that took its place. It lasts as long as the browser. */
const successors = new Map<number, number>();
let restored: Promise<void> | undefined;

/** Reads back what an earlier worker noted. */
export function restoreSwaps(): Promise<void> {
  restored ??= chrome.storage.session.get<{ swaps?: [number, number][] }>("swaps").then(({ swaps = [] }) => {
    for (const [from, to] of swaps) successors.set(from, to);
  });
  return restored;
}

export function presentId(id: number): number {
  const next = successors.get(id);
  return next === undefined ? id : presentId(next);
}

export async function noteSwap(from: number, to: number): Promise<void> {
  // An id that is swapped back in has no successor any more.
  successors.delete(to);
  successors.set(from, to);
  link.notify(LinkSwap, { from, to } satisfies LinkSwapParams);
  await restoreSwaps();
  successors.delete(to);
  keepNewest(successors, MOST_SWAPS);
  await chrome.storage.session.set({ swaps: [...successors] });
}
