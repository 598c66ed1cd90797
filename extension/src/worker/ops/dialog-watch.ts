// Answers the dialogs that an op sets off, as the op asks, and says how.
import type { Op } from "../../protocol.gen";
import type { Dialog } from "../driver/events";
import type { Tab } from "../tab/tab";

const MOST_NOTED = 10;

export class DialogWatch {
  /** Whether the current op's "leave this page?" prompt was dismissed. */
  stayed = false;
  /** How many dialogs the ops of the batch have met. */
  met = 0;
  private op: Op | undefined;
  private noted = 0;
  private readonly said = new Set<string>();

  constructor(private readonly note: (text: string) => void) {}

  startOp(op: Op): void {
    this.op = op;
    this.stayed = false;
    this.noted = 0;
    this.said.clear();
  }

  answerIn(tab: Tab): void {
    tab.dialogs.policy = {
      accept: this.op?.dialog === "accept",
      dismiss: this.op?.dialog === "dismiss",
      note: (text) => this.noteOnce(text),
      text: this.op?.dialog_text,
      answered: (dialog, accepted) => this.answered(tab, dialog, accepted),
    };
  }

  /** Later dialogs in this tab are the page's own. */
  leave(tab: Tab): void {
    tab.dialogs.policy = undefined;
  }

  private noteOnce(text: string): void {
    if (!this.said.has(text) && this.noted++ < MOST_NOTED) this.note(text);
    this.said.add(text);
  }

  private answered({ dialogs }: Tab, dialog: Dialog, accepted: boolean): void {
    const stayed = dialog.type === "beforeunload" && !accepted;
    this.met++;
    this.stayed ||= stayed;
    const hint = accepted || !dialogs.mayAccept(dialog) ? "" : '; to accept it, repeat with dialog:"accept"';
    const outcome = accepted ? "accepted" : stayed ? "dismissed, so the navigation was cancelled" : "dismissed";
    if (this.noted++ < MOST_NOTED) this.note(`${dialogs.describe(dialog)} ${outcome}${hint}`);
  }
}
