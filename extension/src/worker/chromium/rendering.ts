// Whether a page is as it was last studied. Its script cannot hear of every change,
// such as one to a style sheet, but the browser counts each time that it works out styles or layout.
import type { Rendered } from "../driver/driver";
import { ignore } from "../time";
import type { Debugger, Result } from "./debugger";

const COUNTS = /^(RecalcStyle|Layout)Count$/;

export class Rendering implements Rendered {
  /** The top document that was studied last, and the counts from just before. */
  private studied: { document: string; counts: Promise<string | undefined> } | undefined;

  constructor(private readonly cdp: Debugger) {}

  async looking<T extends { document: string; repeated?: boolean }>(
    mayRepeat: boolean,
    look: (again: boolean) => Promise<T>,
  ): Promise<T> {
    const { studied } = this;
    this.studied = undefined;
    if (mayRepeat && studied) {
      const answer = await look(true);
      if (!answer.repeated) return answer;
      // The look has brought the layout up to date, so whatever was pending is counted by now.
      if (answer.document === studied.document && (await this.stillCounts(studied.counts))) {
        this.studied = studied;
        return answer;
      }
    }
    const counts = this.counts();
    const answer = await look(false);
    this.studied = { document: answer.document, counts };
    return answer;
  }

  async isAsStudied(): Promise<boolean> {
    return this.studied !== undefined && this.stillCounts(this.studied.counts);
  }

  private async stillCounts(earlier: Promise<string | undefined>): Promise<boolean> {
    const [then, now] = await Promise.all([earlier, this.counts()]);
    return Boolean(now) && now === then;
  }

  private counts(): Promise<string | undefined> {
    const read = ({ metrics }: Result<"Performance.getMetrics">) =>
      metrics.flatMap(({ name, value }) => (COUNTS.test(name) ? value : [])).join();
    return this.cdp.send("Performance.getMetrics").then(read, ignore);
  }

  /** The counts start anew with each attachment. */
  clear(): void {
    this.studied = undefined;
  }
}
