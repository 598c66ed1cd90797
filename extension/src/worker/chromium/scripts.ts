// Scripts in a page's own world: the agent's, and our hook.

import { cached } from "../../shared/cached";
import { HOOK_BINDING, HOOK_EVENT, type HookMessage, type HookReport, isHookReport } from "../../shared/hook-events";
import { AS_JSON, formsOf } from "../../shared/script-forms";
import type { ScriptOutcome, ScriptPlace, Scripts } from "../driver/driver";
import type { Hooked } from "../driver/events";
import { hookEvent } from "../driver/events";
import { ignore } from "../time";
import type { Debugger, DebuggerEvent } from "./debugger";
import type { Provenance } from "./provenance";
import type { World, Worlds } from "./worlds";

/** The page can call the hook's binding too. */
function parse(payload: string): HookReport | undefined {
  try {
    const report: HookReport = JSON.parse(payload);
    return isHookReport(report) ? report : undefined;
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

  async run({ document, handle }: ScriptPlace, script: string, ms: number): Promise<ScriptOutcome> {
    const { cdp, worlds } = this;
    // Naming the context keeps the script from running in a page that replaced the one just checked.
    const world = document ? await worlds.mainWorldOf(document) : worlds.mainWorldIn(this.provenance.topFrame);
    if (!world) return "gone";
    const { sessionId } = world;
    const compiles = async (expression: string) => {
      const params = { expression, sourceURL: "", persistScript: false };
      return !(await cdp.send("Runtime.compileScript", params, sessionId)).exceptionDetails;
    };
    const { forms, body } = formsOf(script, Boolean(handle));
    let expression = body;
    for (const form of forms.toReversed()) if (await compiles(form)) expression = form;
    if (document && handle) {
      const lent = await this.lend(document, handle, world);
      if (!lent) return "gone";
      expression = `{const element = ${lent}; void delete ${lent};\n${expression}}`;
    }
    const objectGroup = "eval";
    const how = { uniqueContextId: world.uniqueId, awaitPromise: true, userGesture: true, objectGroup };
    try {
      let answer = await cdp.send("Runtime.evaluate", { ...how, expression, timeout: ms }, sessionId, ms + 1000);
      const { objectId, value, unserializableValue } = answer.result;
      if (!answer.exceptionDetails) {
        if (!objectId) return { json: unserializableValue ?? JSON.stringify(value) ?? "undefined" };
        answer = await cdp.send("Runtime.callFunctionOn", { objectId, functionDeclaration: AS_JSON }, sessionId);
      }
      const { result, exceptionDetails: thrown } = answer;
      if (!thrown) return { json: result.value ?? "undefined" };
      return { threw: thrown.exception?.description?.split("\n")[0] ?? String(thrown.exception?.value ?? thrown.text) };
    } finally {
      cdp.command("Runtime.releaseObjectGroup", { objectGroup }, sessionId).catch(ignore);
    }
  }

  /** Puts a held element in the page's own world, and returns the expression for it there. */
  private async lend(document: string, handle: string, main: World): Promise<string | undefined> {
    const { cdp, worlds } = this;
    const own = await worlds.of(document);
    const held = own && (await worlds.evaluate(own, `tabwire.elementOf(${JSON.stringify(handle)})`));
    if (!own || held?.subtype !== "node") return undefined;
    const { node } = await cdp.send("DOM.describeNode", { objectId: held.objectId }, own.sessionId);
    worlds.release(own, held);
    const lent = `globalThis["${crypto.randomUUID()}"]`;
    await worlds.callOnNode(main, node.backendNodeId, `${lent} = this;`);
    return lent;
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
    else if (report && world) this.cdp.tab.onEvent(hookEvent(report, this.hookIn(world)));
  }
}
