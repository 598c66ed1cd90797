// Scripts in a page's own world: the agent's, and our hook.
import { cached } from "../../shared/cached";
import { HOOK_BINDING, HOOK_EVENT, type HookMessage, type HookReport } from "../../shared/hook-events";
import type { Scripts } from "../driver/driver";
import type { Hooked } from "../driver/events";
import { ignore } from "../time";
import type { Debugger, DebuggerEvent } from "./debugger";
import type { Provenance } from "./provenance";
import type { World, Worlds } from "./worlds";

/** The page can call the hook's binding too. */
function parse(payload: string): HookReport | undefined {
  try {
    const report: HookReport = JSON.parse(payload);
    return report === "probed" || "timer" in report || Number.isInteger(report.id) ? report : undefined;
  } catch {
    return undefined;
  }
}

export class PageScripts implements Scripts {
  probesHeard = 0;
  private readonly hooks = new WeakMap<World, Hooked>();

  constructor(
    private readonly cdp: Debugger,
    private readonly worlds: Worlds,
    private readonly provenance: Provenance,
  ) {}

  async run(document: string | undefined, script: string, ms: number) {
    const { cdp, worlds } = this;
    // Naming the context keeps the script from running in a page that replaced the one just checked.
    const world = document ? await worlds.mainWorldOf(document) : worlds.mainWorldIn(this.provenance.topFrame);
    if (!world) return "gone";
    const compiles = async (expression: string) => {
      const params = { expression, sourceURL: "", persistScript: false };
      return !(await cdp.send("Runtime.compileScript", params)).exceptionDetails;
    };
    // An expression, which may be a function to call; or statements; or the body of a function.
    const forms = [
      `(async () => (${script.replace(/;\s*$/, "")}\n))().then((value) => (typeof value === "function" ? value() : value))`,
      `{${script}\n}`,
    ];
    let expression = `(async () => {${script}\n})()`;
    for (const form of forms.toReversed()) if (await compiles(form)) expression = form;
    const how = { uniqueContextId: world.uniqueId, awaitPromise: true, returnByValue: true, userGesture: true };
    const params = { ...how, expression, timeout: ms };
    const { result, exceptionDetails: thrown } = await cdp.send("Runtime.evaluate", params, undefined, ms + 1000);
    if (!thrown) return { json: result.unserializableValue ?? JSON.stringify(result.value) ?? "undefined" };
    return { threw: thrown.exception?.description?.split("\n")[0] ?? String(thrown.exception?.value ?? thrown.text) };
  }

  tellHooks(message: HookMessage): void {
    for (const world of this.worlds.ofPages) void this.hookIn(world).tell(message);
  }

  private hookIn(world: World): Hooked {
    const { worlds, provenance } = this;
    return cached(this.hooks, world, () => ({
      get alive() {
        return worlds.has(world);
      },
      top: world.frameId === provenance.topFrame,
      source: provenance.of(world.frameId),
      tell(detail: HookMessage, userGesture = false) {
        const event = `new CustomEvent(${JSON.stringify(HOOK_EVENT)}, ${JSON.stringify({ detail })})`;
        return worlds.evaluate(world, `dispatchEvent(${event})`, { userGesture }).catch(ignore);
      },
    }));
  }

  onEvent({ method, params, sessionId }: DebuggerEvent): void {
    if (method !== "Runtime.bindingCalled") return;
    const { name, payload, executionContextId } = params;
    const report = name === HOOK_BINDING ? parse(payload) : undefined;
    const world = this.worlds.ofPages.find((each) => each.id === executionContextId && each.sessionId === sessionId);
    if (report === "probed") this.probesHeard++;
    else if (!report || !world) return;
    else if ("timer" in report) this.cdp.tab.onEvent({ type: "leavingTimer", report, from: this.hookIn(world) });
    else this.cdp.tab.onEvent({ type: "prompt", report, from: this.hookIn(world) });
  }
}
