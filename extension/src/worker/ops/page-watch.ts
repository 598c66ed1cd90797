// Watches a tab's documents for what a batch changes in them.

import type { Changes } from "../../page/watch/changes";
import { skipFrame, TOP } from "../tab/frames";
import type { Tab } from "../tab/tab";
import { ignore } from "../time";
import { memoryOf } from "../view/refs";
import type { Work } from "../work";

/** What a tab showed before its popup was followed, so that what the popup did to it can be told. */
const textsWhenLeft = new WeakMap<Tab, string[]>();

export class PageWatch {
  private watched = new Map<number, { document: string; texts: string[] }>();

  constructor(private readonly work: Work) {}

  get begun(): boolean {
    return this.watched.size > 0;
  }

  get frames(): number[] {
    return [...this.watched.keys()];
  }

  /** Starts an op in this frame, the top one and those that showed, and the watch too where there is none. */
  async begin(frame = TOP): Promise<void> {
    const memory = memoryOf(this.work);
    await Promise.all(
      [...new Set([TOP, frame, ...memory.frames])].map(async (each) => {
        const begun = this.work.tab.frames.call(each, "begin", this.watched.get(each)?.document, false);
        const answer = await (each === frame && each !== TOP
          ? begun
          : begun.catch((error) =>
              error.kind === "page_blocked" && each === TOP ? Promise.reject(error) : skipFrame(error),
            ));
        if (answer?.texts) this.watched.set(each, { document: answer.document, texts: answer.texts });
        if (!answer) memory.frames = memory.frames.filter((other) => other !== each);
      }),
    );
  }

  /** Call before the work moves to another tab. */
  leave(): void {
    const { tab } = this.work;
    for (const frame of tab.closed ? [] : this.watched.keys()) tab.frames.call(frame, "endOps").catch(ignore);
    const texts = this.watched.get(TOP)?.texts;
    if (texts) textsWhenLeft.set(tab, texts);
    this.watched = new Map();
  }

  /** Call when the work has come back to a tab that it left. */
  resume(): void {
    const texts = textsWhenLeft.get(this.work.tab);
    if (texts) this.watched.set(TOP, { document: "", texts });
  }

  /** Ends the watch. `unexplained` says that nothing the ops did could account for a late change. */
  async report(wantsText: boolean, unexplained: boolean): Promise<Changes> {
    const { frames } = this.work.tab;
    if (!wantsText || !this.watched.size) {
      for (const frame of new Set([TOP, ...this.watched.keys()])) frames.call(frame, "endOps").catch(ignore);
      return { changed: false, texts: [] };
    }
    const reports = await Promise.all(
      [...this.watched].map(([frame, { texts }]) =>
        frames
          .callFor(2000, frame, "report", texts, unexplained)
          .catch((error): Changes => skipFrame(error) ?? { changed: true, texts: [] }),
      ),
    );
    return {
      changed: reports.some((each) => each.changed),
      texts: reports.flatMap((each) => each.texts),
      waited: reports.some((each) => each.waited),
    };
  }
}
