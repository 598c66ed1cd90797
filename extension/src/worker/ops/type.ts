// Typing and key presses.

import type { Content, FieldKind } from "../../page/act/field";
import { Failure } from "../../shared/failure";
import { clip, HIDDEN, quote } from "../../shared/text";
import { editorText, isFormatted } from "../../shared/typed-text";
import { refuseDeniedInput } from "../denied-frames";
import { descend } from "../descend";
import { DocumentGone, skipFrame } from "../tab/frames";
import { LockedOut } from "../tab/tab";
import { ignore } from "../time";
import { asEventInit, characterKey, type Key, keyEvent, parseChord, press } from "./keyboard";
import { aimAt, clickOn, mentioned } from "./pointer";
import type { Perform, Running } from "./running";
import type { Target } from "./target";

const MOST_KEYSTROKES = 200;
const COMPOSING: Key = { key: "Unidentified", code: "", keyCode: 229, modifiers: 0 };

type Field = Pick<Target, "frame" | "handle" | "name">;

/** Sends trusted input, or failing that the page's imitation of it. */
async function orUntrusted(
  running: Running,
  trusted: () => Promise<unknown>,
  imitation: () => Promise<unknown>,
): Promise<void> {
  try {
    if (!running.work.tab.attached) throw new LockedOut();
    await trusted();
  } catch (error) {
    if (!(error instanceof LockedOut)) throw error;
    running.untrusted = true;
    await imitation();
  }
}

/**
 * Replaces the selection in one edit, with the key events of an input method for pages that listen to keys.
 * The key that goes down names no character, or a mask would enter that character too.
 */
async function insert(running: Running, { frame, handle }: Field, text: string): Promise<void> {
  const { tab } = running.work;
  const last = /[a-z\d]$/i.exec(text)?.[0];
  const released = last && !running.action.secret ? characterKey(last) : COMPOSING;
  await orUntrusted(
    running,
    () =>
      text
        ? Promise.all([
            keyEvent(tab, "rawKeyDown", COMPOSING),
            tab.send("Input.insertText", { text }),
            keyEvent(tab, "keyUp", released),
          ])
        : press(tab, parseChord("Backspace")),
    async () => (await tab.frames.call(frame, "beginTyping", handle)) && tab.frames.call(frame, "untrustedText", text),
  );
}

async function takeFocus(running: Running, field: Field): Promise<void> {
  if (await running.work.tab.frames.call(field.frame, "beginTyping", field.handle)) return;
  throw new Failure(
    "not_applied",
    `${field.name} does not keep the focus, so nothing was typed; click it and type into the field that opens`,
  );
}

/** Replaces a plain field's content, with no checks. */
export async function fillField(running: Running, field: Field, text: string): Promise<void> {
  try {
    await takeFocus(running, field);
    await insert(running, field, text);
  } finally {
    running.work.tab.frames.housekeep(field.frame, "endTyping").catch(ignore);
  }
}

const holds = (text: string, { text: held, typed }: Content): boolean =>
  held === text.replace(/\r\n?/g, "\n") ||
  (typed !== "" && typed.toLowerCase() === text.toLowerCase()) ||
  isFormatted(text, held);

/** Enters the text whole, or failing that key by key, and returns what the field made of it. */
async function enter(running: Running, target: Target, text: string): Promise<Content> {
  const { tab } = running.work;
  // A full code may submit itself, or close its popup.
  const unlessGone = (error: unknown): Content => {
    if (!tab.closed && !(error instanceof DocumentGone)) throw error;
    return { text: "", typed: "", connected: false, unread: true };
  };
  const read = () => tab.frames.call(target.frame, "contentOf", target.handle).catch(unlessGone);
  await takeFocus(running, target);
  try {
    await insert(running, target, text).catch(unlessGone);
  } finally {
    tab.frames.housekeep(target.frame, "endTyping").catch(ignore);
  }
  let content = await read();
  if (holds(text, content) || !content.connected) return content;
  // Masks may rewrite the field a moment later, and some take one key at a time only.
  await running.settle();
  content = await read();
  if (holds(text, content) || !content.connected || text.length > MOST_KEYSTROKES || !tab.attached) return content;
  await fillField(running, target, "");
  await running.settle();
  await takeFocus(running, target);
  for (const character of text) {
    if (!(await tab.frames.call(target.frame, "hasFocus", target.handle))) break;
    await press(tab, character === "\n" ? parseChord("Enter") : characterKey(character));
  }
  await tab.frames.housekeep(target.frame, "endTyping");
  await running.settle();
  return read();
}

async function typePlain(running: Running, target: Target, text: string): Promise<Content> {
  const [before, content] = await Promise.all([
    running.work.tab.frames.call(target.frame, "contentOf", target.handle),
    enter(running, target, text),
  ]);
  if (holds(text, content) || !content.connected) return content;
  if (content.text === before.text) throw mismatch(running, target, content.text, "");
  const restored = (await enter(running, target, before.text)).text === before.text;
  const aftermath = restored ? " Its earlier content was put back." : " Its earlier content could not be put back.";
  throw mismatch(running, target, content.text, before.text ? aftermath : "");
}

async function typeInEditor(running: Running, target: Target, text: string, kind: FieldKind): Promise<void> {
  const { tab } = running.work;
  const { frame, handle } = target;
  await tab.requireDebugger();
  const selectAll = async () => {
    await takeFocus(running, target);
    await press(tab, parseChord("Mod+a"));
    // Editors learn of a new selection from an event that comes later.
    await tab.frames.call(frame, "nextFrame");
  };
  const ways = [() => insert(running, target, text), () => tab.frames.call(frame, "paste", handle, text)];
  let held = "";
  try {
    for (const way of !text ? ways.slice(0, 1) : kind === "code" ? ways.toReversed() : ways) {
      await selectAll();
      await way();
      await tab.frames.call(frame, "nextFrame");
      held = (await tab.frames.call(frame, "contentOf", handle)).text;
      if (kind === "code") {
        await selectAll();
        held = (await tab.frames.call(frame, "copied", handle)) ?? held;
        await press(tab, parseChord("ArrowRight"));
      }
      if (editorText(held) === editorText(text)) return;
    }
  } finally {
    tab.frames.housekeep(frame, "endTyping").catch(ignore);
  }
  throw mismatch(running, target, held, " Mod+z may bring back what it held.");
}

function mismatch(running: Running, target: Target, held: string, after: string): Failure {
  const what = running.action.secret ? "something else" : quote(clip(held, 200));
  return new Failure(
    "not_applied",
    `${target.name} did not keep the text: it made it ${what}.${after} Give the text in the form that the field takes`,
  );
}

export const type: Perform = (running) =>
  running.on("type", async (target) => {
    const { work, op } = running;
    const { tab } = work;
    const text = op.text ?? "";
    const kind = await tab.frames.call(target.frame, "checkTyping", target.handle, text);
    await aimAt(running, target);
    const line = `typed ${running.action.secret ? HIDDEN : quote(clip(text, 60))} into ${target.name}`;
    if (kind === "rich" || kind === "code") {
      if (!(await tab.frames.call(target.frame, "focus", target.handle))) await clickOn(running, target);
      await typeInEditor(running, target, text, kind);
      await running.settle();
      return line;
    }
    const commits = tab.loading.commits;
    const stored = kind === "picker" ? await tab.frames.call(target.frame, "setValue", target.handle, text) : undefined;
    const atOnce = stored === undefined ? await typePlain(running, target, text) : undefined;
    await running.settle();
    if (work.tab !== tab || tab.loading.commits > commits)
      return atOnce?.unread ? `${line}; the page left before it could be read back` : line;
    let content = await tab.frames.call(target.frame, "contentOf", target.handle).catch(skipFrame);
    if (content?.unread) content = undefined;
    else if (content && !content.connected) {
      const successor = await running.successor("type");
      content = successor && (await tab.frames.call(successor.frame, "contentOf", successor.handle));
    }
    if (!content && atOnce && !atOnce.unread && !holds(text, atOnce)) throw mismatch(running, target, atOnce.text, "");
    if (!content) return `${line}, which moved or left the page before it could be read back`;
    if (stored === undefined ? !holds(text, content) : content.text !== stored)
      throw mismatch(running, target, content.text, "");
    return content.text === text || running.action.secret ? line : `${line}; it shows ${quote(clip(content.text, 80))}`;
  });

export const key: Perform = async (running) => {
  const { work, op } = running;
  const { tab } = work;
  const chord = parseChord(op.key ?? "");
  const types = chord.text !== undefined && chord.key !== "Enter";

  async function pressIn(frame: number, where: string, secret: boolean, handle?: string): Promise<string> {
    await refuseDeniedInput(work);
    if (secret && types) running.markSecret("");
    await running.begin(frame);
    if (!tab.attached && chord.key !== "Enter") await tab.insist();
    const imitate = async () =>
      types
        ? tab.frames.call(frame, "untrustedText", chord.key)
        : tab.frames.call(frame, "untrustedKey", asEventInit(chord));
    if (tab.attached) {
      // A key that was sent is never sent again, even if the debugger is shut out before it says so.
      await press(tab, chord).catch((error) =>
        error instanceof LockedOut || tab.closed ? undefined : Promise.reject(error),
      );
    } else await orUntrusted(running, () => Promise.reject(new LockedOut()), imitate);
    await running.settle();
    const line = `pressed ${running.action.secret ? `a key ${HIDDEN}` : quote(op.key ?? "")}${where}`;
    if (chord.key !== "Tab" || work.tab !== tab) return line;
    const now = (await descend(work).catch(skipFrame))?.found;
    if (now && (handle === undefined || !(await tab.frames.call(frame, "hasFocus", handle).catch(skipFrame))))
      running.effects.changed = true;
    return now ? `${line}; the focus is on ${mentioned(now)}` : line;
  }

  if (op.ref === undefined && op.selector === undefined) {
    const { frame, found: focused } = await descend(work);
    return pressIn(frame, focused ? ` in ${mentioned(focused)}` : "", focused?.secret ?? false, focused?.handle);
  }
  return running.on("click", async (target) => {
    if (!(await tab.frames.call(target.frame, "hasFocus", target.handle))) await aimAt(running, target);
    if (!(await tab.frames.call(target.frame, "focus", target.handle))) {
      throw new Failure(
        "not_actionable",
        `${target.name} does not take the focus; click it, then press the key with no element`,
      );
    }
    return pressIn(target.frame, ` in ${target.name}`, target.secret, target.handle);
  });
};
