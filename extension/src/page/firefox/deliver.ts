// Gives the page one event of imitated input, and watches what the page makes of it.
import type { Scene } from "../act/hand";
import { underWay } from "../act/under-way";
import { embeds } from "../frames";
import { asInput, handling } from "../watch/mutations";
import { activationsTold, watchActivations } from "./activation";
import { dispatch } from "./dispatch";
import { watchGestures } from "./gestures";
import { scrutinyOf } from "./scrutiny";

/** Enough for a framework's render, which is some promises deep. */
const MICROTASK_TURNS = 32;
/** The events in which a page may ask for what takes a gesture, or turn input away. */
const ACTING = /^((pointer|mouse|key)(down|up)|keypress|(aux|dbl)?click|contextmenu|dragstart|drop|paste)$/;

const watched = new WeakSet<Scene>();

function watch(target: EventTarget, { type, key }: Event & { key?: string }, acts = ACTING.test(type)): void {
  const scene = underWay();
  if (!scene || !(target instanceof Node)) return;
  // A frame often has the page around it act for it.
  if (!watched.has(scene) && (acts || (target instanceof Element && embeds(target)))) {
    watched.add(scene);
    watchGestures(scene);
  }
  if (!acts) return;
  watchActivations(target, scene);
  scrutinyOf(scene).note(target, type, key);
}

/** Returns false if the page cancelled the event. */
export function deliverNow(target: EventTarget, event: Event): boolean {
  watch(target, event);
  return asInput(() => dispatch(target, event), event.type);
}

export function handOver(target: Element, event: Event): boolean {
  const scene = underWay();
  if (scene) scrutinyOf(scene).noteValueGiven();
  watch(target, event, true);
  return target.dispatchEvent(event);
}

/** The browser runs a page's microtasks after each of a person's events, but not while our script is on the stack. */
export async function afterMicrotasks(type: string): Promise<void> {
  const done = handling(type);
  for (let turn = 0; turn < MICROTASK_TURNS; turn++) await undefined;
  done();
}

/** As `deliverNow`, and lets the page finish with the event. */
export async function deliver(target: EventTarget, event: Event): Promise<boolean> {
  const allowed = deliverNow(target, event);
  await afterMicrotasks(event.type);
  return allowed;
}

/** The click that Enter or Space makes on a control. */
export async function activate(element: Element, keys: EventModifierInit): Promise<void> {
  const init = { ...keys, bubbles: true, cancelable: true, composed: true, view: window, pointerId: -1 };
  await deliver(element, new PointerEvent("click", init));
  await activationsTold();
}

export const nextTask = (): Promise<void> => scheduler.postTask(() => {});
