// The browser's own prompts over a tab. The debugger tells of none, so they are known by what the page asks for.
import type { Protocol } from "devtools-protocol";
import { Failure } from "../../shared/failure";
import {
  HOOK_BINDING,
  HOOK_EVENT,
  type HookMessage,
  type HookReport,
  PROBE_KEY,
  type PromptReport,
} from "../../shared/hook-events";
import { isSessionBrowser } from "../session";
import { siteAllowed } from "../sites";
import { ignore, sleep } from "../time";
import { AppPrompt } from "./app-prompt";
import { type Named, PROMPTS, refusedWords, request, standingWords, withheldWords } from "./prompt-words";
import type { Tab } from "./tab";
import type { World } from "./worlds";

const MOST_OPEN = 50;
const PROBE_MS = 50;
/** A page takes no input before it is drawn, and the hook does not run in a plug-in or where scripts are off. */
const COULD_HEAR = `!dispatchEvent(new CustomEvent("${HOOK_EVENT}", { detail: "ping", cancelable: true })) &&
  !document.activeElement?.matches("embed, object, iframe[sandbox]:not([sandbox~=allow-scripts])") &&
  (document.readyState !== "loading" || performance.getEntriesByType("paint").length > 0) &&
  new Promise((drawn) => { requestAnimationFrame(() => drawn(true)); setTimeout(drawn, 700); })`;

interface Prompt extends Named {
  id: number;
  world: World;
}

function parse(payload: string): HookReport | undefined {
  try {
    const report: HookReport = JSON.parse(payload);
    return report === "probed" ||
      "timer" in report ||
      (Object.hasOwn(PROMPTS, report.kind) && Number.isInteger(report.id))
      ? report
      : undefined;
  } catch {
    return undefined;
  }
}

export class Prompts {
  readonly app: AppPrompt;
  private asked: Prompt[] = [];
  private probesHeard = 0;

  constructor(private readonly tab: Tab) {
    this.app = new AppPrompt(tab);
  }

  private get open(): Prompt[] {
    this.asked = this.asked.filter(({ world }) => this.tab.worlds.has(world));
    return this.asked;
  }

  private get all(): Named[] {
    return [this.open, this.app.prompt ?? []].flat();
  }

  get modal(): Named | undefined {
    return this.all.findLast(({ kind }) => PROMPTS[kind].modal);
  }

  /** Names the prompt that is believed to keep input from the page, with the way forward. */
  standing(): string | undefined {
    const { modal } = this;
    return this.tab.signIn.words() ?? (modal && standingWords(modal)) ?? this.tab.signIn.suspicion();
  }

  /** A line for each prompt that stands. */
  lines(): string[] {
    return [...new Set([this.tab.signIn.words() ?? [], this.all.map(standingWords)].flat())];
  }

  /** Throws if a prompt leaves no page to speak to. */
  refuse(): void {
    const failure = this.tab.signIn.failure() ?? this.printFailure();
    if (failure) throw failure;
  }

  private printFailure(): Failure | undefined {
    const printing = this.open.find(({ kind }) => kind === "print");
    return printing && new Failure("dialog_open", standingWords(printing));
  }

  /** What dismisses the prompt that is most in the way and says so, if one stands. Only a person may accept it. */
  dismissal(accept: boolean): (() => Promise<string>) | undefined {
    const prompt = this.modal ?? this.all.at(-1);
    if (!prompt) return undefined;
    if (accept || PROMPTS[prompt.kind].exit)
      throw new Failure("forbidden", `no op can ${accept ? "accept" : "dismiss"} this ${standingWords(prompt)}`);
    return async () => {
      await Promise.all(this.open.filter(({ kind }) => kind === prompt.kind).map((each) => this.drop(each)));
      return `${request(prompt)}; dismissed`;
    };
  }

  private drop(prompt: Prompt): Promise<unknown> {
    this.asked = this.asked.filter((other) => other !== prompt);
    return this.tell(prompt.world, { id: prompt.id, verdict: "drop" });
  }

  private tell(world: World, detail: HookMessage, userGesture = false): Promise<unknown> {
    const event = `new CustomEvent(${JSON.stringify(HOOK_EVENT)}, ${JSON.stringify({ detail })})`;
    return this.tab.worlds.evaluate(world, `dispatchEvent(${event})`, { userGesture }).catch(ignore);
  }

  /** From now on the page's prompts are the user's, and none is held back. */
  handOver(): void {
    for (const world of this.tab.worlds.ofPages) void this.tell(world, "end");
  }

  /** Whether input reaches the page, if that can be told. The page itself hears nothing of the test. */
  async takesInput(): Promise<boolean | undefined> {
    this.tab.dialogs.refuse();
    this.refuse();
    if (await this.probe()) return true;
    const { result } = await this.tab.send<Protocol.Runtime.EvaluateResponse>("Runtime.evaluate", {
      expression: COULD_HEAR,
      awaitPromise: true,
      silent: true,
    });
    return result.value === true ? this.probe() : undefined;
  }

  private async probe(): Promise<boolean> {
    const before = this.probesHeard;
    await this.tab.send("Input.dispatchKeyEvent", { type: "keyUp", key: PROBE_KEY });
    if (this.probesHeard === before) await this.tab.send("Runtime.evaluate", { expression: "0" });
    if (this.probesHeard === before) await sleep(PROBE_MS);
    return this.probesHeard > before;
  }

  onEvent(method: string, params: unknown, sessionId?: string): void {
    this.app.onEvent(method, params, sessionId);
    if (method !== "Runtime.bindingCalled") return;
    const { name, payload, executionContextId } = params as Protocol.Runtime.BindingCalledEvent;
    const report = name === HOOK_BINDING ? parse(payload) : undefined;
    const world = this.tab.worlds.ofPages.find(
      (each) => each.id === executionContextId && each.sessionId === sessionId,
    );
    if (report === "probed") this.probesHeard++;
    else if (!report || !world) return;
    else if ("timer" in report) this.tab.departure.reported(report, world);
    else this.reported(report, world);
  }

  /** An application's scheme is the page's text, and so withheld for a denied site. */
  readable(scheme: unknown, frameId: string): string | undefined {
    const { call, provenance } = this.tab;
    const allowed = !call || provenance.of(frameId).sites.every((site) => siteAllowed(call, site));
    return allowed && typeof scheme === "string" ? scheme.slice(0, 40) : undefined;
  }

  private reported({ id, kind, state, scheme }: PromptReport, world: World): void {
    const prompt = { id, kind, world, scheme: this.readable(scheme, world.frameId) };
    const { policy } = this.tab.dialogs;
    if (state === "held") this.decide(prompt);
    else if (state === "refused") policy?.note(refusedWords(prompt));
    else if (state === "closed") this.asked = this.asked.filter((other) => other.id !== id || other.world !== world);
    else if (policy?.dismiss && !PROMPTS[kind].exit) {
      void this.drop(prompt);
      policy.note(`${request(prompt)}; dismissed`);
    } else {
      this.asked = [...this.open.slice(-MOST_OPEN), prompt];
      // A headless browser has no print dialog, and goes straight on.
      if (kind === "print" && isSessionBrowser) this.asked.pop();
      else if (kind === "print") this.tab.interrupt(new Failure("dialog_open", standingWords(prompt)));
    }
  }

  private decide(prompt: Prompt): void {
    const { policy } = this.tab.dialogs;
    const isUsers = !policy && !isSessionBrowser;
    const wanted = prompt.kind === "app" && policy?.accept && prompt.scheme !== undefined && !isSessionBrowser;
    const isPicker = prompt.kind !== "app" && prompt.kind !== "print";
    const show = isPicker ? this.tab.chooser.standsIn(prompt.kind) : isUsers || wanted;
    void this.tell(prompt.world, { id: prompt.id, verdict: show ? "show" : "drop" }, !isUsers && show);
    if (!show && !(isPicker && this.tab.chooser.isWanted)) policy?.note(withheldWords(prompt));
  }
}
