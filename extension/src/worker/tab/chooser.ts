// The system's file dialog. It is kept shut while ops run, since none could answer it there.
import type { Protocol } from "devtools-protocol";
import { Failure } from "../../shared/failure";
import type { PromptKind } from "../../shared/hook-events";
import { ignore, within } from "../time";
import { withheldWords } from "./prompt-words";
import type { Tab } from "./tab";

const INTERCEPT = "Page.setInterceptFileChooserDialog";
const OPEN_MS = 1000;

export interface Opened {
  frameId: string;
  backendNodeId: number;
}

export class Chooser {
  private intercepting = false;
  private awaiting: ((opened: Opened | Failure) => void) | undefined;
  /** Set once the page has asked for a picker, for which an input is yet to stand in. */
  private picking = false;

  constructor(private readonly tab: Tab) {}

  get isWanted(): boolean {
    return this.awaiting !== undefined;
  }

  intercept(enabled: boolean): void {
    if (enabled !== this.intercepting) this.tab.broadcast(INTERCEPT, { enabled });
    this.intercepting = enabled;
  }

  /** The file input whose chooser the click opens, if it opens one. */
  async openedBy(click: () => Promise<unknown>): Promise<Opened | undefined> {
    const { promise, resolve } = Promise.withResolvers<Opened | Failure>();
    this.awaiting = resolve;
    this.picking = false;
    // The debugger may have left and come back since the op began.
    this.tab.broadcast(INTERCEPT, { enabled: true });
    try {
      await click();
      const opened = await within(OPEN_MS, promise, ignore).then(
        (early) => early ?? (this.picking ? within(5 * OPEN_MS, promise, ignore) : undefined),
      );
      if (opened instanceof Failure) throw opened;
      return opened;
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

  onEvent(method: string, params: unknown): void {
    if (method !== "Page.fileChooserOpened") return;
    const { frameId, backendNodeId } = params as Protocol.Page.FileChooserOpenedEvent;
    if (!backendNodeId) this.picking = true;
    else if (this.awaiting) this.awaiting({ frameId, backendNodeId });
    else this.tab.dialogs.policy?.note("this opens a file chooser, which was not shown; use the op upload on it");
  }
}
