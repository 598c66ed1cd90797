// JavaScript dialogs: those that an op sets off are answered, the others are left and named.
import { Failure } from "../../shared/failure";
import { namesSecret } from "../../shared/mask";
import { clip, quote } from "../../shared/text";
import type { Driver } from "../driver/driver";
import type { Dialog, DriverEvent } from "../driver/events";
import { ignore } from "../time";
import type { TabCore } from "./core";
import type { Logs } from "./logs";

interface Policy {
  accept: boolean;
  /** Set when the op asks for it outright. Otherwise the browser's own prompts are left to the user. */
  dismiss: boolean;
  text?: string | undefined;
  answered(dialog: Dialog, accepted: boolean): void;
  note(text: string): void;
}

const keyOf = (tab: number): string => `dialog:${tab}`;

/** Needs no Tab, since the dialog may have been noted by an earlier worker. */
export const forgetDialog = (tab: number): void => void chrome.storage.session.remove(keyOf(tab));

export class Dialogs {
  /** A dialog that opened by itself. */
  open: Dialog | undefined;
  /** Set while an op is at work. */
  policy: Policy | undefined;
  onClosed: (() => void) | undefined;

  constructor(private readonly tab: TabCore & { driver: Driver; logs: Logs }) {}

  /** The browser tells of a dialog only once, so a worker that was stopped reads it back. */
  async restore(): Promise<void> {
    const key = keyOf(this.tab.id);
    this.open = (await chrome.storage.session.get<Record<string, Dialog>>(key))[key];
  }

  forget(): void {
    if (this.open) forgetDialog(this.tab.id);
    this.open = undefined;
  }

  /** A denied site's question may be dismissed, to free the page around it, but never agreed to. */
  mayAccept(dialog: Dialog): boolean {
    return dialog.type === "alert" || dialog.type === "beforeunload" || this.tab.allows(...dialog.sites);
  }

  describe(dialog: Dialog): string {
    const { type, message } = dialog;
    if (type === "beforeunload") return '"leave this page?" prompt';
    const readable = this.tab.allows(...dialog.sites);
    return readable ? `${type} ${quote(clip(this.tab.logs.secrets.hide(message), 300))}` : `${type} from a denied site`;
  }

  /** Throws if a dialog holds up the page. */
  refuse(): void {
    if (this.open) throw this.failure(this.open);
  }

  private failure(dialog: Dialog): Failure {
    return new Failure(
      "dialog_open",
      `a dialog is open in tab ${this.tab.id}: ${this.describe(dialog)}; answer it with the op {"op":"dialog","accept":true} or false`,
    );
  }

  answer(dialog: Dialog, accept: boolean, text: string | undefined): Promise<unknown> {
    const { acting, secrets } = this.tab.logs;
    if (acting && text && dialog.type === "prompt" && namesSecret(dialog.message)) {
      acting.secret = true;
      secrets.learn(text);
    }
    return this.tab.driver.answerDialog(accept, text ?? dialog.defaultPrompt ?? "");
  }

  onEvent(event: DriverEvent): void {
    if (event.type === "dialogClosed" || event.type === "detached") this.forget();
    if (event.type === "dialogClosed") this.onClosed?.();
    if (event.type !== "dialogOpened") return;
    const { dialog } = event;
    if (this.policy) {
      const accept = dialog.type === "alert" || (this.policy.accept && this.mayAccept(dialog));
      this.answer(dialog, accept, this.policy.text).catch(ignore);
      this.policy.answered(dialog, accept);
      return;
    }
    this.open = dialog;
    void chrome.storage.session.set({ [keyOf(this.tab.id)]: dialog });
    this.tab.interrupt(this.failure(dialog));
  }
}
