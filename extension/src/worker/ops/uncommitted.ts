// A field tells its page of a new value when it is left. Clicks and keys leave it by themselves; other ops do so here.
import type { Tab } from "../tab/tab";
import { ignore, within } from "../time";
import type { Running } from "./running";

/** Navigating is the way out of a page that hangs, so this must not wait for one. */
const PATIENCE_MS = 500;

/** The frame that was last typed in, and the page that it was on. */
const typedIn = new WeakMap<Tab, { frame: number; commits: number }>();

export const noteTyping = (tab: Tab, frame: number): void =>
  void typedIn.set(tab, { frame, commits: tab.loading.commits });

export async function moveOn(running: Running): Promise<void> {
  const { work, effects } = running;
  const { tab } = work;
  const typed = typedIn.get(tab);
  typedIn.delete(tab);
  if (typed?.commits !== tab.loading.commits || tab.dialogs.open) return;
  effects.arm();
  const leaving = effects.page.begin(typed.frame).then(() => tab.frames.call(typed.frame, "leaveField"));
  if (await within(PATIENCE_MS, leaving.catch(ignore), ignore)) await running.settle();
}
