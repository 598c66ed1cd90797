// A person's keys, event by event, for whatever has the focus in this frame.
import { asEventInit, heldKeys, type Key, modifierBits, modifierKey, modifiersIn } from "../../shared/keys";
import { underWay } from "../act/under-way";
import { focusedElement } from "../dom";
import { allFrames, embeds, frameElement } from "../frames";
import { watchActivity } from "../watch/changes";
import { afterTasks } from "../watch/quiet";
import { afterMicrotasks, deliver, nextTask } from "./deliver";
import { insertText, writableAt } from "./editing";
import { acceptFocus, moveFocus, noticeFocus, startFrom, startingPoint, takesKeys } from "./focus";
import { idOfFrame } from "./frame-id";
import { actOn, byKey, clickBy, clicksOnRelease, type Pressed, type Unimitated } from "./key-defaults";
import { tabFrom } from "./tab-order";

/** A run of keys gives way after this long, so that Pause and the call's deadline are heeded. */
const LONGEST_RUN_MS = 200;
const COMPOSING: Key = { key: "Process", code: "", keyCode: 229, modifiers: 0 };
/** Where Firefox numbers a key in its own way. */
const KEY_CODES: Record<number, number> = { 186: 59, 187: 61, 189: 173 };

export type Keystroke = Pressed | { piece: string; composed?: boolean | undefined };

/** Tab has left this document's own elements, and its key is still down. */
export type Crossing = { into: number } | "out";

export interface Struck {
  count: number;
  /** The frame within this one that has the focus, if that is why no key was pressed. */
  inner?: number;
  crossing?: Crossing;
  unimitated?: Unimitated;
}

function keyTarget(): Element {
  const focused = focusedElement();
  return focused && !embeds(focused) ? focused : (document.body ?? document.documentElement);
}

async function send(type: "keydown" | "keypress" | "keyup", key: Key, target = keyTarget()): Promise<boolean> {
  const charCode = type === "keypress" ? (key.key === "Enter" ? 13 : (key.key.codePointAt(0) as number)) : 0;
  const keyCode = charCode || (KEY_CODES[key.keyCode] ?? key.keyCode);
  // Firefox follows a link at any keypress with Enter's code, by a click that would pass for the page's own.
  const hidesCode = charCode === 13 && target.closest(":any-link") !== null;
  const event = new KeyboardEvent(type, {
    ...asEventInit(key),
    keyCode: hidesCode ? 0 : keyCode,
    charCode,
    which: keyCode,
    location: modifierBits([key.key]) ? 1 : 0,
    bubbles: true,
    cancelable: true,
    composed: true,
    view: window,
  });
  if (hidesCode) Object.defineProperty(Reflect.get(event, "wrappedJSObject"), "keyCode", { value: keyCode });
  const allowed = await deliver(target, event);
  noticeFocus();
  return allowed;
}

async function modifiersDown(modifiers: number): Promise<void> {
  for (const [at, name] of modifiersIn(modifiers).entries())
    await send("keydown", modifierKey(name, modifiersIn(modifiers).slice(0, at + 1)));
}

async function modifiersUp(modifiers: number): Promise<void> {
  for (const [at, name] of modifiersIn(modifiers).entries())
    await send("keyup", modifierKey(name, modifiersIn(modifiers).slice(at + 1)));
}

/** `clicked` is what a release of Space is to click. */
async function release(key: Key, clicked?: Element): Promise<void> {
  const modifiers = key.modifiers & ~modifierBits([key.key]);
  const target = keyTarget();
  if ((await send("keyup", { ...key, modifiers }, target)) && clicked === target) await clickBy(target, key);
  await modifiersUp(modifiers);
}

function tab(start: Node | undefined, key: Key): Crossing | undefined {
  const backward = key.modifiers !== 0;
  const reached = byKey(() => tabFrom(start, backward));
  if (reached === "taken") return undefined;
  if (reached !== "out") return { into: idOfFrame(reached) };
  if (window !== top) return "out";
  // Past the last stop come the browser's own controls, and then the first stop again.
  byKey(() => moveFocus(null));
  startFrom(undefined);
  return undefined;
}

async function press(pressed: Pressed): Promise<Omit<Struck, "count">> {
  const { key } = pressed;
  const own = modifierBits([key.key]);
  const activity = watchActivity();
  await modifiersDown(key.modifiers & ~own);
  const first = keyTarget();
  let allowed = (await send("keydown", { ...key, modifiers: key.modifiers | own })) && takesKeys();
  const target = keyTarget();
  const types = key.text !== undefined || (key.key === "Enter" && !heldKeys(key.modifiers).altKey);
  if (allowed && types) allowed = (await send("keypress", key, target)) && takesKeys();
  let unimitated: Unimitated | undefined;
  if (allowed && key.key === "Tab" && !(key.modifiers & ~modifierBits(["Shift"]))) {
    const crossing = tab(startingPoint(), key);
    if (crossing) return { crossing };
  } else if (allowed && target === keyTarget()) unimitated = await actOn(target, pressed);
  noticeFocus();
  // The form that Enter submits sets out in a later task, which a person's release never overtakes.
  await afterMicrotasks("keydown");
  await (key.key === "Enter" || unimitated ? afterTasks() : nextTask());
  await release(key, allowed && clicksOnRelease(first, key) ? first : undefined);
  // Many pages act on a shortcut of their own and never cancel it.
  if ((unimitated === "shortcut" || unimitated === "editing") && activity !== watchActivity()) return {};
  return unimitated ? { unimitated } : {};
}

async function insert(piece: string, composed: boolean): Promise<void> {
  if (composed) await send("keydown", COMPOSING);
  const place = takesKeys() && writableAt(keyTarget());
  if (place) byKey(() => insertText(place, piece));
  await nextTask();
  if (composed) await send("keyup", COMPOSING);
}

/** Stops where the focus leaves this document, or the page does more with a key than take it. */
async function strike(strokes: Keystroke[]): Promise<Struck> {
  const end = performance.now() + LONGEST_RUN_MS;
  let count = 0;
  for (const stroke of strokes) {
    noticeFocus();
    if (!takesKeys()) break;
    const outcome = "key" in stroke ? await press(stroke) : await insert(stroke.piece, stroke.composed ?? false);
    count++;
    if (outcome?.crossing || outcome?.unimitated) return { count, ...outcome };
    if (!underWay()?.steady || performance.now() > end) break;
  }
  return { count };
}

/** For work that follows the focus down from the top frame. Returns the frame within this one to go on to. */
function innerFocus(): number | undefined {
  acceptFocus();
  const focused = focusedElement();
  return focused && embeds(focused) ? idOfFrame(focused) : undefined;
}

export const keyCalls = {
  strike,

  strikeAtFocus: async (strokes: Keystroke[]): Promise<Struck> => {
    const inner = innerFocus();
    return inner === undefined ? strike(strokes) : { count: 0, inner };
  },

  moveModifiers: async (modifiers: number, down: boolean): Promise<Struck> => {
    const inner = innerFocus();
    if (inner !== undefined) return { count: 0, inner };
    await (down ? modifiersDown : modifiersUp)(modifiers);
    return { count: 1 };
  },

  /** Takes Tab on from this document's edge, or from the frame that it has come out of. */
  goOnTabbing: async (key: Key, outOf: number | undefined): Promise<Crossing | undefined> => {
    const start = outOf === undefined ? undefined : frameElement(outOf);
    const crossing = tab(start, key);
    if (!crossing) await release(key);
    return crossing;
  },

  /** Tab ends on a frame that cannot be entered. */
  focusFrame: (id: number): void => {
    const frame = allFrames().find((each) => idOfFrame(each) === id);
    if (frame) byKey(() => moveFocus(frame));
  },
};
