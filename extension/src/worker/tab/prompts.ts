// The browser's own prompts over a tab. The driver tells of none, so they are known by what the page asks for.
import { Failure } from "../../shared/failure";
import type { PromptReport } from "../../shared/hook-events";
import { traits } from "../browser";
import type { Driver } from "../driver/driver";
import type { DriverEvent, Hooked } from "../driver/events";
import { isSessionBrowser } from "../session";
import { AppPrompt, type Attachable, readableScheme } from "./app-prompt";
import type { Chooser } from "./chooser";
import { type Named, PROMPTS, refusedWords, request, standingWords, withheldWords } from "./prompt-words";
import type { SignIn } from "./sign-in";

const MOST_OPEN = 50;

interface Prompt extends Named {
  id: number;
  from: Hooked;
}

export class Prompts {
  readonly app: AppPrompt;
  private asked: Prompt[] = [];
  private printing = false;

  constructor(private readonly tab: Attachable & { driver: Driver; chooser: Chooser; signIn: SignIn }) {
    this.app = new AppPrompt(tab, () => this.takesInput());
  }

  private get open(): Prompt[] {
    this.asked = this.asked.filter(({ from }) => from.alive);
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

  /** Throws if a prompt keeps the tab from moving, as the print dialog does where dialogs are the user's alone. */
  refuseMove(): void {
    const failure = traits.lacks.open_dialog && this.printFailure();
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
    return prompt.from.tell({ id: prompt.id, verdict: "drop" });
  }

  /** The page cannot tell printing to a file from the print dialog. */
  async whilePrinting(print: () => Promise<void>): Promise<void> {
    this.printing = true;
    try {
      await print();
    } finally {
      this.printing = false;
    }
  }

  /** From now on the page's prompts are the user's, and none is held back. */
  handOver(): void {
    this.tab.driver.scripts.tellHooks("end");
    this.app.forgetUntestable();
    this.tab.signIn.handOver();
  }

  /** Whether input reaches the page, if that can be told. */
  async takesInput(): Promise<boolean | undefined> {
    this.tab.dialogs.refuse();
    this.refuse();
    return this.tab.driver.input.arrives();
  }

  onEvent(event: DriverEvent): void {
    this.app.onEvent(event);
    if (event.type === "prompt" && Object.hasOwn(PROMPTS, event.report.kind)) this.reported(event.report, event.from);
  }

  private reported({ id, kind, state, scheme }: PromptReport, from: Hooked): void {
    if (this.printing && kind === "print" && state === "open") return;
    const prompt = { id, kind, from, scheme: readableScheme(this.tab, scheme, from.source) };
    const { policy } = this.tab.dialogs;
    if (state === "held") this.decide(prompt);
    else if (state === "refused") policy?.note(refusedWords(prompt));
    else if (state === "closed") this.asked = this.asked.filter((other) => other.id !== id || other.from !== from);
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
    void prompt.from.tell({ id: prompt.id, verdict: show ? "show" : "drop" }, !isUsers && show);
    if (!show && !(isPicker && this.tab.chooser.isWanted)) policy?.note(withheldWords(prompt));
  }
}
