// A step's `value`: what its op found out, as JSON.
import { HIDDEN } from "../../shared/text";
import type { Work } from "../work";
import type { Running } from "./running";

/** For all the steps of a call, which go to the service in one message. */
const MOST_CHARS = 4_000_000;

const spent = new WeakMap<Work, number>();

/** Masks each string and number by itself, so that the whole stays JSON. */
function masked(value: unknown, hide: (text: string) => string): unknown {
  if (typeof value === "string") return hide(value).toWellFormed();
  if (typeof value === "number") return hide(String(value)) === String(value) ? value : HIDDEN;
  if (Array.isArray(value)) return value.map((item) => masked(item, hide));
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [masked(name, hide), masked(item, hide)]));
}

/** Returns it as JSON text. One that is too large for the step is left out of that, and the op's line says so. */
export function giveValue({ work, step, effects }: Running, value: unknown, hide: (text: string) => string): string {
  const kept = masked(value, hide);
  const json = JSON.stringify(kept);
  const total = (spent.get(work) ?? 0) + json.length;
  if (total > MOST_CHARS) effects.notes.push(`the step has no value, since a call's pass ${MOST_CHARS} characters`);
  else {
    spent.set(work, total);
    step.value = kept;
  }
  return json;
}
