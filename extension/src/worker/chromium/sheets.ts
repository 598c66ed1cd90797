// Which linked style sheets a script has changed. The page could only tell by writing out every rule.
import type { Sheets } from "../driver/driver";
import { ignore, within } from "../time";
import type { Debugger, DebuggerEvent } from "./debugger";

/** The browser starts to watch only once the page's sheets have loaded. */
const START_MS = 500;

export class StyleSheets implements Sheets {
  private readonly watched = new Set<string | undefined>();
  private readonly linked = new Map<string, { url: string; sessionId: string | undefined; edited: boolean }>();

  constructor(private readonly cdp: Debugger) {}

  clear(): void {
    this.watched.clear();
    this.linked.clear();
  }

  onEvent({ method, params, sessionId }: DebuggerEvent): void {
    if (method === "CSS.styleSheetAdded") {
      const { styleSheetId, sourceURL: url, isInline, isMutable } = params.header;
      if (url && !isInline) this.linked.set(`${sessionId} ${styleSheetId}`, { url, sessionId, edited: isMutable });
    } else if (method === "CSS.styleSheetChanged") {
      const sheet = this.linked.get(`${sessionId} ${params.styleSheetId}`);
      if (sheet) sheet.edited = true;
    } else if (method === "CSS.styleSheetRemoved") this.linked.delete(`${sessionId} ${params.styleSheetId}`);
    else if (method === "Target.detachedFromTarget") {
      this.watched.delete(params.sessionId);
      this.forget(params.sessionId);
    } else if (method === "Runtime.executionContextsCleared") this.forget(sessionId);
  }

  private forget(sessionId: string | undefined): void {
    for (const [id, sheet] of this.linked) if (sheet.sessionId === sessionId) this.linked.delete(id);
  }

  async edited(): Promise<string[]> {
    const starting = [undefined, ...this.cdp.sessions]
      .filter((sessionId) => !this.watched.has(sessionId))
      .flatMap((sessionId) => {
        this.watched.add(sessionId);
        return [this.cdp.command("DOM.enable", {}, sessionId), this.cdp.command("CSS.enable", {}, sessionId)];
      });
    await within(START_MS, Promise.allSettled(starting), ignore);
    return [...this.linked.values()].filter(({ edited }) => edited).map(({ url }) => url);
  }
}
