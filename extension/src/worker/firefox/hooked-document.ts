// The worker's end of one document's liaison.
import type { HookMessage } from "../../shared/hook-events";
import type { Answers, FromLiaison, Heading, ToLiaison } from "../../shared/liaison";
import type { Hooked, Source } from "../driver/events";

export interface Hearer {
  /** Whether the page's timers stand still. */
  readonly inDialog: boolean;
  greeted(document: HookedDocument): void;
  reported(document: HookedDocument, json: string): void;
  gone(document: HookedDocument): void;
}

export class HookedDocument implements Hooked {
  readonly id: string | undefined;
  alive = true;
  touched = false;
  readonly top: boolean;
  /** Its address and origin come first. */
  readonly source: Source;
  isGreeted = false;
  private readonly own: string[] = [];
  /** Settles once the document is seen to run, or has gone. */
  readonly awake: Promise<void>;
  /** The answers that it was last told, as JSON. */
  private told: string | undefined | null = null;
  private readonly woken = Promise.withResolvers<void>();
  private readonly asked = new Map<number, (stays: boolean) => void>();
  /** What it logged is judged by its sites after it has gone. */
  private readonly keepSource: () => void;
  private lastId = 0;
  private tick: number | undefined;

  constructor(
    readonly frame: number,
    private readonly port: chrome.runtime.Port,
    known: () => Source,
    private readonly hearer: Hearer,
  ) {
    this.id = port.sender?.documentId;
    this.top = frame === 0;
    const { own } = this;
    let around: Source | undefined;
    this.keepSource = () => {
      around = known();
    };
    this.source = {
      get sites() {
        return [...own, ...(around ?? known()).sites];
      },
    };
    this.awake = this.woken.promise;
    port.onMessage.addListener((message: FromLiaison) => this.hear(message));
    port.onDisconnect.addListener(() => this.close());
  }

  tell(hook: HookMessage): Promise<unknown> {
    return this.ask({ hook });
  }

  /** Resolves once all that it has reported so far has been heard. */
  catchUp(): Promise<unknown> {
    return this.ask({});
  }

  objectsTo(heading: Heading): Promise<boolean> {
    return this.ask({ heading });
  }

  answerWith(answers: Answers | undefined): void {
    const json = JSON.stringify(answers);
    if (json !== this.told) this.post({ answers });
    this.told = json;
  }

  close(): void {
    if (!this.alive) return;
    this.alive = false;
    this.keepSource();
    this.port.disconnect();
    clearTimeout(this.tick);
    this.woken.resolve();
    for (const resolve of this.asked.values()) resolve(false);
    this.hearer.gone(this);
  }

  private ask(question: { hook?: HookMessage; heading?: Heading }): Promise<boolean> {
    if (!this.alive) return Promise.resolve(false);
    const id = ++this.lastId;
    this.post({ id, ...question });
    return new Promise((resolve) => this.asked.set(id, resolve));
  }

  private post(message: ToLiaison): void {
    if (this.alive) this.port.postMessage(message);
  }

  private hear(message: FromLiaison): void {
    if (message === "awake") this.woken.resolve();
    else if (message === "touched") this.touched = true;
    else if ("tickIn" in message) {
      clearTimeout(this.tick);
      this.tick = setTimeout(() => this.hearer.inDialog || this.post("tick"), message.tickIn);
    } else if ("reports" in message) {
      for (const json of message.reports) this.hearer.reported(this, json);
    } else if ("sites" in message) {
      this.isGreeted = true;
      this.own.push(...message.sites.map((site) => site.slice(0, 2000)));
      this.hearer.greeted(this);
    } else {
      this.asked.get(message.done)?.(message.stays === true);
      this.asked.delete(message.done);
    }
  }
}
