// How a tool takes its tab. One that the browser has discarded is loaded again, as when a person returns to it.
import { Failure } from "../../shared/failure";
import { runBatch } from "../ops/batch";
import { memoryOf } from "../view/refs";
import type { Entry, Work } from "../work";

export async function begin(work: Work, entry: Entry = {}): Promise<void> {
  await work.start(entry);
  await work.tab.prompts.app.recheck();
  if (!work.tab.discarded || entry.loading) return;
  const discarded = `the browser had discarded tab ${work.tab.id} to save memory`;
  await runBatch(work, [{ op: "reload" }], true).catch((error: Failure) => {
    throw new Failure(error.kind, `${discarded}, and loading it again failed: ${error.message}`);
  });
  // The agent has not seen that batch's reply.
  Object.assign(memoryOf(work), { table: undefined, seenLoad: undefined });
  const loaded = `${discarded}; it has been loaded again, without what was unsaved`;
  if (entry.blind) throw new Failure("stale_ref", `${loaded}. Nothing else was done; look at it first`);
  work.notes.push(loaded);
}
