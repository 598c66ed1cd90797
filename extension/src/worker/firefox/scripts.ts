// Scripts in a page's own world: the agent's, and our hook.
import type { HookMessage } from "../../shared/hook-events";
import type { DrivenTab, ScriptOutcome, ScriptPlace, Scripts } from "../driver/driver";
import { lacking } from "../lacking";
import type { Hooks } from "./hooks";

export class PageScripts implements Scripts {
  constructor(
    private readonly tab: DrivenTab,
    private readonly hooks: Hooks,
  ) {}

  async run({ frame, document, handle }: ScriptPlace, script: string, ms: number): Promise<ScriptOutcome> {
    if (!document) throw lacking("strict_eval", "the page is blank");
    const asked = this.tab.askFrame(frame, "runScript", [document, handle, script], ms);
    const outcome = (await this.tab.bounded(asked, ms)) as ScriptOutcome | "forbidden";
    if (outcome === "forbidden") throw lacking("strict_eval", "the page's content policy forbids eval");
    return outcome;
  }

  tellHooks(message: HookMessage): void {
    for (const document of this.hooks.documents) void document.tell(message);
  }
}
