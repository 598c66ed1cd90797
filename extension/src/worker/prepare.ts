// Does ahead of a session's first call what that call would have to wait for.
import type { LinkSession } from "../protocol.gen";
import { Failure } from "../shared/failure";
import { changeState, state } from "./state";
import { activeTab } from "./tab/opening";
import { tabOf } from "./tab/registry";
import type { Tab } from "./tab/tab";
import { NEW_TAB_PATIENCE_MS } from "./work";

export async function firstTab(): Promise<Tab> {
  const id = (await activeTab())?.id;
  if (id === undefined) throw new Failure("no_tab", "the browser has no tab");
  return tabOf(id);
}

export async function prepare(session: LinkSession): Promise<void> {
  const tab = await firstTab();
  // A tab takes its size as it is attached.
  if (session.width !== state.session?.width || session.height !== state.session.height) await tab.detach();
  changeState({ session });
  await tab.attach(NEW_TAB_PATIENCE_MS);
  if (tab.crashed) throw tab.crashFailure();
  await tab.driver.catchUp();
}
