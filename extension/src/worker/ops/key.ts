// Pressing one key or chord.
import { Failure } from "../../shared/failure";
import { asEventInit, type Key, parseChord } from "../../shared/keys";
import { HIDDEN, quote } from "../../shared/text";
import { refuseDeniedInput } from "../denied-frames";
import { descend } from "../descend";
import { LockedOut } from "../driver/driver";
import { skipFrame } from "../tab/frames";
import { sleep } from "../time";
import { mentioned } from "./aiming";
import { type Exchange, Slipped, unlessClosed, unlessGone } from "./exchange";
import type { Perform } from "./running";
import { noteTyping } from "./uncommitted";

async function pressIn(exchange: Exchange<"key">, chord: Key, place: string | undefined, secret: boolean) {
  const { running, tab } = exchange;
  const { work, op } = running;
  const types = chord.text !== undefined && chord.key !== "Enter";
  await refuseDeniedInput(work);
  if (secret && types) running.markSecret("");
  await running.announce();
  if (!tab.attached && chord.key !== "Enter") await tab.insist();
  if (exchange.leaving) throw new Slipped(place ?? "the page");
  noteTyping(tab, exchange.frame);
  const what = running.action.secret ? `a key ${HIDDEN}` : quote(op.key ?? "");
  const line = `pressed ${what}${place ? ` in ${place}` : ""}`;
  running.untrusted = !tab.attached;
  if (running.untrusted)
    await exchange.ask("imitate", asEventInit(chord), types ? chord.key : undefined).catch(unlessGone);
  // A key that was sent is never sent again, even if the debugger is shut out before it says so.
  else
    await tab.driver.input
      .press(chord)
      .catch((error) => (error instanceof LockedOut ? sleep(200) : unlessClosed(error)));
  const outcome = await exchange.settling(exchange.ask("finish"));
  if (outcome?.withheld) throw new Slipped(place ?? "the page");
  if (!exchange.receipt.arrived) throw await exchange.unreceived(what, outcome !== undefined);
  if (chord.key !== "Tab" || work.tab !== tab || running.untrusted) return line;
  const [now, moved] = await Promise.all([descend(work).catch(skipFrame), exchange.ask("focusMoved").catch(skipFrame)]);
  if (!now?.found) return line;
  running.effects.changed ||= moved !== false;
  return `${line}; the focus is on ${mentioned(now.found)}`;
}

export const key: Perform = async (running) => {
  const chord = parseChord(running.op.key ?? "");
  const args = { key: chord.key };
  if (running.namesElement) {
    return running.on("key", args, { purpose: "click" }, async ({ exchange, target, ready }) => {
      if (ready.focused) return pressIn(exchange, chord, target.name, target.secret);
      throw new Failure(
        "not_actionable",
        `${target.name} does not take the focus; click it, then press the key with no element`,
      );
    });
  }
  const { exchange, ready } = await running.atFocus("key", args);
  return pressIn(exchange, chord, ready.on && mentioned(ready.on), ready.on?.secret ?? false);
};
