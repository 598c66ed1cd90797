// Where input is imitated, a page can throw it away, and the browser grants it no gesture. Neither may pass for success.
import { failsAs } from "../../shared/failure";
import type { Distrust, Gesture } from "../../shared/page-message";
import { lacking } from "../lacking";
import { skipFrame } from "../tab/frames";
import type { Perform, Running } from "./running";

const ASKED: Record<Gesture, string> = {
  popup: "to open a tab or window (the user can allow this site's pop-ups for good)",
  clipboard: "for the clipboard",
  fullscreen: "for fullscreen",
  pointerLock: "to lock the pointer",
  picker: "for one of the browser's pickers",
  share: "to share something",
  sound: "to play sound",
  player: "for the browser's own player",
};

const TESTS = "tests whether input is a person's own (as by isTrusted)";
const THROWN_AWAY: Partial<Record<Distrust, string>> = {
  turnedAway: `the page's handler ${TESTS} and turns imitated input away`,
  tested: `nothing came of the imitated input: the page ${TESTS}`,
};
const NOTES: Partial<Record<Distrust, string>> = {
  testedButChanged: `the page ${TESTS}, and this was imitated: if it did not do its work, use the op handoff`,
  testedSomewhere: `nothing was seen to come of it, and a script of the page ${TESTS}: if it should have done something, use the op handoff`,
};

/** Why the op's input did not do its work, if it did not. Lesser doubts become notes. */
async function obstacle(running: Running): Promise<string | undefined> {
  const { effects, work, action } = running;
  for (const [frame, { gesture, doubted, listShut }] of running.receipts) {
    const moved = work.tab !== action.tab;
    // A window that a script opens with `noopener` looks refused to that script.
    if (gesture && !(gesture === "popup" && (moved || effects.files.any)))
      return `the page got the input and asked ${ASKED[gesture]}, which was refused since the input was imitated`;
    if (listShut) effects.notes.push("its list does not open for imitated input: use the op select");
    if (!doubted || moved || effects.ledElsewhere) continue;
    const distrust = await work.tab.driver.input.judge?.(frame).catch(skipFrame);
    const worked = effects.setOffWork && distrust !== "turnedAway";
    if (!distrust || (worked && distrust === "testedSomewhere")) continue;
    const note = worked ? NOTES.testedButChanged : NOTES[distrust];
    if (!note) return THROWN_AWAY[distrust];
    effects.notes.push(note);
  }
  return undefined;
}

/** Gives an op's failure its reason. */
const explained =
  (perform: Perform): Perform =>
  (running) =>
    perform(running).catch(async (error) => {
      const reason = failsAs(error, "not_applied") ? await obstacle(running) : undefined;
      throw reason ? lacking("gesture", reason) : error;
    });

/** For an op that reads its own result back. That stands, but what the page was to do with it may not have happened. */
export const remarked =
  (perform: Perform): Perform =>
  async (running) => {
    const line = await explained(perform)(running);
    const reason = await obstacle(running);
    if (reason) running.effects.notes.push(`${reason}: if that matters, use the op handoff`);
    return line;
  };

/** For an op whose proof is that its input arrived, always or for some of its arguments. */
export const heeded =
  (perform: Perform, applies: (running: Running) => unknown = () => true): Perform =>
  async (running) => {
    const line = await explained(perform)(running);
    const reason = applies(running) ? await obstacle(running) : undefined;
    if (reason) throw lacking("gesture", reason);
    return line;
  };

/** For an op that moves the pointer to bring something up. */
export const styled =
  (perform: Perform): Perform =>
  async (running) => {
    const line = await perform(running);
    if (running.receipts.some(([, { hoverUnstyled }]) => hoverUnstyled))
      throw lacking("css_hover", "the page heard the pointer, but nothing came up");
    return line;
  };
