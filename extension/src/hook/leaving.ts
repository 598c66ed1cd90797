// Guesses from a timer's callback whether it will take the page elsewhere.
import { apply } from "./patch";

const LEAVES =
  /\blocation(\.href|\.pathname|\.search)?\s*=[^=>]|\blocation\.(assign|replace|reload)\b|\bhistory\.(back|go)\(|\.(submit|requestSubmit)\(\)|\brouter\.(push|replace|navigate)\(|\bnavigate\(/;
const CALLED = /(?<![.\w$])[\w$]+(?=\()/g;
/** A longer function does much else, and leaves only in some rare case. */
const LONGEST_SOURCE = 600;

const sourceOf = Function.prototype.toString;

function textOf(callback: unknown): string {
  const text = typeof callback === "function" ? apply(sourceOf, callback, []) : callback;
  return typeof text === "string" && text.length <= LONGEST_SOURCE ? text : "";
}

/** Looks at the callback, which may be a string, and at the global functions that it calls. */
export function mayLeave(callback: unknown): boolean {
  const text = textOf(callback);
  const called = (text.match(CALLED) ?? []).map((name) => Object.getOwnPropertyDescriptor(window, name)?.value);
  return [text, ...called.filter((each) => typeof each === "function").map(textOf)].some((each) => LEAVES.test(each));
}
