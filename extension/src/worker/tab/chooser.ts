// The system's file dialog. It is kept shut while ops run, since none could answer it there.
import { Failure } from "../../shared/failure";
import type { PromptKind } from "../../shared/hook-events";
import type { Driver } from "../driver/driver";
import type { DriverEvent } from "../driver/events";
import { ignore, within } from "../time";
import type { TabCore } from "./core";
import type { Dialogs } from "./dialogs";
import { withheldWords } from "./prompt-words";

const OPEN_MS = 1000;

type Opened = (document: string) => Promise<string | undefined>;

export class Chooser {
  private intercepting = false;
  private awaiting: ((opened: Opened | Failure) => void) | undefined;
  /** Set once the page has asked for a picker, for which an input is yet to stand in. */
  private picking = false;

  constructor(private readonly tab: TabCore & { driver: Driver; dialogs: Dialogs }) {}

  get isWanted(): boolean {
    return this.awaiting !== undefined;
  }

  intercept(enabled: boolean): void {
    if (enabled !== this.intercepting) this.tab.driver.input.interceptChooser(enabled);
    this.intercepting = enabled;
  }

  /** The handle of the file input whose chooser the click opens, if it opens one in that document. */
  async openedBy(click: () => Promise<unknown>, document: string): Promise<string | undefined> {
    const { promise, resolve } = Promise.withResolvers<Opened | Failure>();
    this.awaiting = resolve;
    this.picking = false;
    // The driver may have left and come back since the op began.
    this.tab.driver.input.interceptChooser(true);
    try {
      await click();
      const opened = await within(OPEN_MS, promise, ignore).then(
        (early) => early ?? (this.picking ? within(5 * OPEN_MS, promise, ignore) : undefined),
      );
      if (opened instanceof Failure) throw opened;
      return await opened?.(document);
    } finally {
      this.awaiting = undefined;
    }
  }

  /** Whether a file input is to take the place of the picker that the page asks for. */
  standsIn(kind: PromptKind): boolean {
    if (kind !== "openFile")
      this.awaiting?.(new Failure("not_applied", `upload cannot answer this: ${withheldWords({ kind })}`));
    else if (this.isWanted)
      this.tab.dialogs.policy?.note("the page may read what its picker gets, but not save over it");
    return kind === "openFile" && this.isWanted;
  }

  onEvent(event: DriverEvent): void {
    if (event.type !== "chooser") return;
    if (!event.hold) this.picking = true;
    else if (this.awaiting) this.awaiting(event.hold);
    else this.tab.dialogs.policy?.note("this opens a file chooser, which was not shown; use the op upload on it");
  }
}
