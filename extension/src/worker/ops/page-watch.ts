// Watches a tab's documents for what a batch changes in them.

import type { Begun, Watching } from "../../page/watch/batch";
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

  /** What a frame must know to begin an op. */
  async watching(frame: number): Promise<Watching> {
    const document = this.watched.get(frame)?.document;
    const worthAsking = frame === TOP && !this.begun && !memoryOf(this.work).slight;
    return { document, asSeen: worthAsking && (await this.work.tab.driver.rendering.isAsStudied()) };
  }

  /** Starts an op in this frame, unless it has `begun` there, and in the top one and those that showed. */
  async begin(frame = TOP, begun?: Begun): Promise<void> {
    const memory = memoryOf(this.work);
    const start = async (each: number) => {
      const asked = this.work.tab.frames.call(each, "begin", await this.watching(each));
      if (each === frame && each !== TOP) return asked;
      return asked.catch((error) =>
        error.kind === "page_blocked" && each === TOP ? Promise.reject(error) : skipFrame(error),
      );
    };
    await Promise.all(
      [...new Set([TOP, frame, ...memory.frames])].map(async (each) => {
        const answer = (each === frame && begun) || (await start(each));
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
