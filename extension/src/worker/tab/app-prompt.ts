// The browser's "Open this app?". It outlives the page, and is known only by the input that it takes.
import { BROWSERS_SCHEME } from "../../shared/hook-events";
import { traits } from "../browser";
import type { DriverEvent, Source } from "../driver/events";
import { ignore, sleep } from "../time";
import type { TabCore } from "./core";
import type { Dialogs } from "./dialogs";
import type { Named } from "./prompt-words";

/** The browser looks for the application before it asks, unless the user has told it not to ask. */
const DUE_MS = 3000;
const POLL_MS = 50;

export type Attachable = TabCore & { dialogs: Dialogs; attached: boolean; attach(): Promise<void> };

/** An application's scheme is the page's text, and so withheld for a denied site. */
export const readableScheme = (tab: TabCore, scheme: unknown, source: Source): string | undefined =>
  tab.allows(...source.sites) && typeof scheme === "string" ? scheme.slice(0, 40) : undefined;

export class AppPrompt {
  private suspected: { scheme?: string | undefined; dueBy: number; seen?: boolean } | undefined;

  constructor(
    private readonly tab: Attachable,
    private readonly takesInput: () => Promise<boolean | undefined>,
  ) {}

  get isSuspected(): boolean {
    return this.suspected !== undefined;
  }

  get prompt(): Named | undefined {
    const { scheme, seen } = this.suspected ?? {};
    return scheme || seen ? { kind: "app", scheme } : undefined;
  }

  /** Finds out whether a suspected prompt has come up, or has gone again. */
  async recheck(): Promise<void> {
    const { tab } = this;
    for (let app = this.suspected; app; app = this.suspected) {
      await tab.attach().catch(ignore);
      const arrives = await this.takesInput().catch(ignore);
      if (arrives === false) {
        Object.assign(app, { seen: true, dueBy: 0 });
        return;
      }
      if (!tab.attached && !app.scheme && !app.seen) break;
      if (arrives === undefined && Date.now() >= app.dueBy && this.prompt) return;
      if (Date.now() >= app.dueBy) break;
      await sleep(POLL_MS);
    }
    this.suspected = undefined;
  }

  /** Imitated input gets past the prompt, and so cannot tell when it has gone. It is not named for ever. */
  forgetUntestable(): void {
    if (traits.imitatesInput) this.suspected = undefined;
  }

  onEvent(event: DriverEvent): void {
    if (event.type === "committed" && event.top) this.forgetUntestable();
    if (event.type === "headingFor") this.leadsTo(event.url, event.source);
    else if (event.type === "detached" && event.whileNavigating) this.suspected ??= { dueBy: Date.now() + DUE_MS };
    else if (event.type === "committed" && event.top && event.url === "about:blank") this.suspected = undefined;
  }

  /** Call for each address that the tab or a frame sets out for. The scheme is told only if the frame is known. */
  leadsTo(url: string, source?: Source): void {
    const scheme = URL.parse(url)?.protocol;
    if (!scheme || BROWSERS_SCHEME.test(scheme)) return;
    if (scheme === "mailto:") this.tab.dialogs.policy?.note("the page asks the user's mail program to write a message");
    else this.suspected = { scheme: source && readableScheme(this.tab, scheme, source), dueBy: Date.now() + DUE_MS };
  }
}
