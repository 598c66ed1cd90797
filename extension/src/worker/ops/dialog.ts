// The op that answers what is already open: a script's dialog, a sign-in challenge or another of the browser's prompts.
import { Failure } from "../../shared/failure";
import type { Dialog } from "../driver/events";
import { need } from "../lacking";
import { type Challenge, outcomeOf } from "../tab/sign-in";
import { ignore } from "../time";
import type { Perform, Running } from "./running";
import { waitUntil } from "./settle";

async function answerScript(running: Running, open: Dialog, accept: boolean): Promise<string> {
  const { work, op, effects } = running;
  const { dialogs } = work.tab;
  need("open_dialog");
  if (accept && !dialogs.mayAccept(open))
    throw new Failure(
      "site_denied",
      "the dialog is a denied site's; dismiss it with accept:false, or leave it to the user",
    );
  await running.announce();
  effects.arm();
  await dialogs.answer(open, accept, op.text).catch(() => {
    dialogs.forget();
    throw new Failure("not_found", "the dialog was closed before it could be answered; look at the page");
  });
  await waitUntil(work, Date.now() + 2000, () => dialogs.open !== open);
  if (dialogs.open === open) dialogs.forget();
  effects.changed = true;
  await work.tab.attach().catch(ignore);
  await running.settle();
  return `${dialogs.describe(open)} ${accept ? "accepted" : "dismissed"}`;
}

async function answerChallenge(running: Running, challenge: Challenge, accept: boolean): Promise<string> {
  const { work, op, effects } = running;
  const { signIn, loading } = work.tab;
  const credentials = accept ? (op.text ?? "") : undefined;
  if (credentials) running.markSecret(credentials);
  if (credentials?.includes(":") === false)
    throw new Failure("invalid_params", 'HTTP sign-in needs text of the form "user:password"');
  await (challenge.request ? running.begin() : running.announce().then(() => effects.arm()));
  const { starts, posts } = loading;
  try {
    const offer = await (credentials ? signIn.answer(challenge, credentials) : signIn.dismiss(challenge));
    if (!challenge.request) await waitUntil(work, Date.now() + 5000, () => loading.starts > starts);
    await running.settle();
    const outcome = offer ? (outcomeOf(offer) ?? "the server did not ask for the password again") : "sign-in dismissed";
    if (challenge.request && !challenge.held)
      return `${outcome}; the page's unfinished requests were cancelled${accept ? ", so repeat what made them, or reload" : ""}`;
    return loading.posts > posts ? `${outcome}; the form that it had refused was sent again` : outcome;
  } finally {
    signIn.withdraw();
  }
}

export const dialog: Perform = async (running) => {
  const { dialogs, signIn, prompts } = running.work.tab;
  const accept = running.op.accept ?? true;
  if (dialogs.open) return answerScript(running, dialogs.open, accept);
  if (signIn.challenge) return answerChallenge(running, signIn.challenge, accept);
  const dismiss = prompts.dismissal(accept);
  if (!dismiss)
    throw new Failure(
      "not_found",
      'no dialog is open; one that an op sets off is answered by that op, with dialog:"accept"',
    );
  await running.begin();
  const line = await dismiss();
  await running.settle();
  return line;
};
