// JavaScript dialogs: those that an op sets off are answered, the others are left and named.
import { Failure } from "../../shared/failure";
import { namesSecret } from "../../shared/mask";
import { clip, quote } from "../../shared/text";
import { traits } from "../browser";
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
  onClosed: (() => void) | undefined;
  private inForce: Policy | undefined;
  /** Word of an answer that the page was given beforehand may come just after its op. */
  private latest: Policy | undefined;

  constructor(private readonly tab: TabCore & { driver: Driver; logs: Logs }) {}

  /** Set while an op is at work. */
  get policy(): Policy | undefined {
    return this.inForce;
  }

  set policy(policy: Policy | undefined) {
    this.inForce = policy;
    this.latest = policy ?? this.latest;
    this.tab.driver.expectDialogs?.(
      policy &&
        ((sites) => {
          const accept = policy.accept && this.tab.allows(...sites);
          return { accept, leave: policy.accept, text: accept ? policy.text : undefined };
        }),
    );
  }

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
    const way = traits.lacks.open_dialog?.instead ?? 'answer it with the op {"op":"dialog","accept":true} or false';
    return new Failure("dialog_open", `a dialog is open in tab ${this.tab.id}: ${this.describe(dialog)}; ${way}`);
  }

  answer(dialog: Dialog, accept: boolean, text: string | undefined): Promise<unknown> {
    this.noteSecret(dialog, text);
    return this.tab.driver.answerDialog(accept, text ?? dialog.defaultPrompt ?? "");
  }

  private noteSecret(dialog: Dialog, text: string | undefined): void {
    const { acting, secrets } = this.tab.logs;
    if (acting && text && dialog.type === "prompt" && namesSecret(dialog.message)) {
      acting.secret = true;
      secrets.learn(text);
    }
  }

  onEvent(event: DriverEvent): void {
    if (event.type === "dialogClosed" || event.type === "detached") this.forget();
    if (event.type === "dialogClosed") this.onClosed?.();
    if (event.type === "dialogAnswered") {
      this.noteSecret(event.dialog, this.latest?.text);
      this.latest?.answered(event.dialog, event.accepted);
    }
    if (event.type !== "dialogOpened") return;
    const { dialog } = event;
    if (this.policy && !traits.lacks.open_dialog) {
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
