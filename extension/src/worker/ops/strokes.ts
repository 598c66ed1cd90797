// Sends a text into the page once: as keys, at the pace that the page needs, or in one piece.
import { Failure } from "../../shared/failure";
import { characterKey, parseChord } from "../../shared/keys";
import { refuseDeniedInput } from "../denied-frames";
import { type Stroke as Input, LockedOut } from "../driver/driver";
import { sleep } from "../time";
import { type Exchange, unlessClosed, unlessGone } from "./exchange";
import { noteTyping } from "./uncommitted";

/** A person would paste a longer text. */
export const MOST_KEYSTROKES = 1000;
/** Codes and numbers this short may meet a mask or a row of boxes that acts a moment after each key. */
const LONGEST_CODE = 24;
/** After this many keys that the page has taken as they were, it gets several at a time. */
const STEADY_KEYS = 32;
const BURST = 8;

type Writing = Exchange<"type" | "dropdown">;

/** `length` is how much of the text it carries. */
type Stroke = Input & { length: number };

/** In a field, Enter and Tab would send or leave rather than type, so `controls` says whether they are meant. */
export function keystrokes(text: string, controls: boolean): Stroke[] {
  return [...text].map((character): Stroke => {
    const { length } = character;
    if (controls && /[\n\t]/.test(character)) return { key: parseChord(character), length };
    return length > 1 || /\p{Cc}/u.test(character)
      ? { piece: character, length }
      : { key: characterKey(character), length };
  });
}

/** With the key events of an input method around it, for pages that act when a key comes up. */
export const onePiece = (piece: string): Stroke => ({ piece, composed: true, length: piece.length });

export const ERASE: Stroke = { key: parseChord("Backspace"), length: 1 };

/** The strokes that replace the selection of a plain field. */
export async function strokesFor({ tab, frame }: Writing, handle: string, text: string, smallPage: boolean) {
  if (!text) return [ERASE];
  if (text.length > MOST_KEYSTROKES) return [onePiece(text)];
  const deaf = smallPage && tab.attached && !(await tab.driver.listeners.forTyping(handle, frame));
  return deaf ? [{ piece: text, length: text.length }] : keystrokes(text, false);
}

/** Returns how many were sent. */
async function strike({ tab, frame }: Writing, strokes: Stroke[]): Promise<number> {
  const { input } = tab.driver;
  if (input.run) return input.run(frame, strokes);
  await Promise.all(
    strokes.map((one) => ("key" in one ? input.press(one.key) : input.insert(one.piece, one.composed))),
  );
  return strokes.length;
}

/** Stops early if the page leaves or the focus strays. The hand's `finish` tells how much arrived. */
async function strikeAll(exchange: Writing, strokes: Stroke[], careful: boolean): Promise<void> {
  const { running, receipt } = exchange;
  let offset = 0;
  const starts = strokes.map(({ length }) => {
    offset += length;
    return offset - length;
  });
  for (let next = 0, setbacks = 0; next < strokes.length && !exchange.leaving; ) {
    running.work.signal.throwIfAborted();
    const most = exchange.tab.driver.input.run ? MOST_KEYSTROKES : next >= STEADY_KEYS ? BURST : 1;
    const burst = strokes.slice(next, next + (careful || receipt.irregular ? 1 : most));
    const commands = burst.findIndex((stroke) => "key" in stroke && stroke.key.key.length > 1);
    const sent = await strike(exchange, commands < 0 ? burst : burst.slice(0, commands + 1));
    if (!sent) return;
    next += sent;
    const last = next === strokes.length;
    if (last ? !receipt.withheld : !(careful || receipt.irregular || commands >= 0)) continue;
    const progress = await exchange.ask("pace").catch(unlessGone);
    if (!progress || progress.astray) return;
    // Tab may have taken the focus into a frame that is closed to us.
    if (commands >= 0) await refuseDeniedInput(running.work);
    if (!progress.withheld) continue;
    next = starts.indexOf(progress.entered);
    if (next < 0 || ++setbacks > 2) return;
  }
}

/** `careful` is for text that is known to be passed on from box to box. */
export async function send(exchange: Writing, strokes: Stroke[], careful = false): Promise<void> {
  const { tab, running } = exchange;
  const digits = strokes.some((stroke) => "key" in stroke && /^\d$/.test(stroke.key.key));
  await exchange.guardAround("keys");
  noteTyping(tab, exchange.frame);
  Object.assign(exchange.receipt, { entered: 0, held: undefined });
  try {
    if (!tab.attached) throw new LockedOut();
    await strikeAll(exchange, strokes, careful || (digits && strokes.length <= LONGEST_CODE)).catch(unlessClosed);
  } catch (error) {
    if (!(error instanceof LockedOut)) throw error;
    // Keys that were already on their way must arrive before they are counted.
    await sleep(200);
    running.untrusted = true;
    await exchange.ask("imitateText");
  }
}

export const focusRefused = (name: string): Failure =>
  new Failure(
    "not_applied",
    `${name} does not keep the focus, so nothing was typed; click it and type into the field that opens`,
  );

/** Replaces a plain field's content and settles. Returns what it then holds. */
export async function fillField(exchange: Writing, handle: string, name: string, text: string) {
  const taken = await exchange.ask("take", handle, text);
  if (taken.focus !== "held") throw focusRefused(name);
  if (text || taken.before) await send(exchange, await strokesFor(exchange, handle, text, taken.smallPage));
  return (await exchange.settling(exchange.ask("finish")))?.content;
}
