// The driver's calls to its own half in each frame.

import type { FirefoxCalls } from "../../page/firefox/calls";
import { failsAs } from "../../shared/failure";
import type { DrivenTab } from "../driver/driver";

export function inFrame<Name extends keyof FirefoxCalls>(
  tab: DrivenTab,
  frame: number,
  name: Name,
  ...args: Parameters<FirefoxCalls[Name]>
): Promise<Awaited<ReturnType<FirefoxCalls[Name]>>> {
  return tab.askFrame(frame, name, args) as Promise<Awaited<ReturnType<FirefoxCalls[Name]>>>;
}

/** Input may send its own document away. The op's receipt tells what had arrived by then. */
export function unlessReplaced(error: unknown): undefined {
  if (failsAs(error, "stale_ref")) return undefined;
  throw error;
}
