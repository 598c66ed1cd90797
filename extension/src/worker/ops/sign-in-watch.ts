// Gives an op's dialog_text to the server that asks it for HTTP sign-in, and says what came of that.

import type { Op } from "../../protocol.gen";
import { opIs } from "../../shared/ops";
import type { Offer } from "../driver/driver";
import { addressToOpen, siteAllowed } from "../sites";
import { outcomeOf } from "../tab/sign-in";
import type { Tab } from "../tab/tab";
import type { Work } from "../work";

/** The op's dialog_text, if it could be a user name and a password. */
const credentialsOf = ({ dialog, dialog_text }: Op): string | undefined =>
  dialog === "accept" && dialog_text?.includes(":") ? dialog_text : undefined;

export class SignInWatch {
  private offered: { tab: Tab; offer: Offer } | undefined;
  private told = false;

  constructor(
    private readonly work: Work,
    private readonly note: (text: string) => void,
  ) {}

  /** The password is for the site that the op names or works in, never for one that a redirect or a frame brings in. */
  async startOp(op: Op): Promise<void> {
    const credentials = credentialsOf(op);
    const { tab, call } = this.work;
    if (credentials === undefined || !tab.attached) return;
    const url = opIs(op, "opens_url") ? addressToOpen(call, op.url ?? "") : ((await chrome.tabs.get(tab.id)).url ?? "");
    if (url.startsWith("http") && siteAllowed(call, url))
      this.offered = { tab, offer: await tab.signIn.offerTo(url, credentials) };
  }

  /** Throws if the server refused the password. */
  conclude(): void {
    const outcome = this.offered && outcomeOf(this.offered.offer);
    if (outcome && !this.told) this.note(outcome);
    this.told ||= outcome !== undefined;
  }

  endOp(): void {
    this.offered?.tab.signIn.withdraw();
    this.offered = undefined;
    this.told = false;
  }
}
