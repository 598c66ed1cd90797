// Tells the worker of the prompts that this document asks for, and carries out its verdicts.
import type { HookReport, PromptKind, Verdict } from "../shared/hook-events";
import { quietly, restore } from "./patch";

/** A request that needs no prompt has its answer by now. */
const UNPROMPTED_MS = 80;
const VERDICT_MS = 1000;

const { stringify } = JSON;

type Outcomes = Partial<Record<Verdict["verdict"], () => void>>;

interface Asking {
  kind: PromptKind;
  /** Whether the browser will ask, has been told yes, or has been told no. Without it, a slow answer means a prompt. */
  standing?: Promise<PermissionState> | undefined;
  drop?: () => void;
}

export class Reporter {
  private readonly outcomes = new Map<number, Outcomes>();
  private deciding = 0;
  private lastId = 0;
  private readonly startTimer = setTimeout.bind(window);

  constructor(private readonly binding: (payload: string) => void) {}

  /** Whether it is not yet known what comes of a request. An op waits for that. */
  get undecided(): boolean {
    return this.deciding > 0;
  }

  /** A wait that is not counted among the page's timers. */
  pause(ms: number): Promise<void> {
    return new Promise((resolve) => this.startTimer(resolve, ms));
  }

  tell(report: HookReport): void {
    const { binding } = this;
    quietly(() => binding(stringify(report)));
  }

  obey({ id, verdict }: Verdict): void {
    const outcome = this.outcomes.get(id)?.[verdict];
    this.outcomes.delete(id);
    outcome?.();
  }

  /** Asks the worker whether a prompt is to be shown. If none answers, the tab is the user's again. */
  async hold(kind: PromptKind, outcomes: Outcomes, scheme?: string): Promise<void> {
    const id = ++this.lastId;
    this.deciding++;
    const decided = new Promise<Verdict["verdict"]>((resolve) =>
      this.outcomes.set(id, { show: () => resolve("show"), drop: () => resolve("drop") }),
    );
    this.tell({ id, kind, state: "held", scheme });
    // In two parts, so that a verdict which waited behind a long task comes first.
    const verdict = await Promise.race([decided, this.pause(VERDICT_MS).then(() => this.pause(VERDICT_MS))]);
    this.deciding--;
    if (!verdict) restore();
    outcomes[verdict ?? "show"]?.();
  }

  /** Tells of a prompt that is surely up, until the returned function is called. */
  opened(kind: PromptKind, outcomes: Outcomes = {}): () => void {
    const id = ++this.lastId;
    this.outcomes.set(id, outcomes);
    this.tell({ id, kind, state: "open" });
    return () => {
      this.outcomes.delete(id);
      this.tell({ id, kind, state: "closed" });
    };
  }

  /** Follows a request that may bring up a prompt. `refused` settles with its answer: whether that was no. */
  async follow({ kind, standing, drop }: Asking, refused: Promise<boolean>): Promise<void> {
    this.deciding++;
    const state = (await standing?.catch(() => undefined)) ?? "prompt";
    const early = state !== "prompt" ? state === "denied" : await Promise.race([refused, this.pause(UNPROMPTED_MS)]);
    const close = early === undefined ? this.opened(kind, { drop }) : undefined;
    this.deciding--;
    if (await (early ?? refused)) this.tell({ id: 0, kind, state: "refused" });
    close?.();
  }
}
