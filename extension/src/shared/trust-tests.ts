// Finds where a script tests `isTrusted`. The browser lets nobody trap that property, so its source must tell.

/** Asking whether the user is active comes to the same. */
const PROPERTY = String.raw`\b(?:isTrusted|userActivation\??\.(?:isActive|hasBeenActive))\b`;
/** A list of an event's fields, as frameworks keep, is no use of it. */
const USE = new RegExp(String.raw`${PROPERTY}(?!\s*:\s*(?:0|null)\b)`, "g");
const SUBJECT = String.raw`(?:[\w$]+\??\.)*${PROPERTY}`;
/** What comes before or after the value where it decides something, and is not merely passed on or noted. */
const DECIDES_BEFORE = /(?:(?<!!)!|\bif\s*\(|&&|\|\||[!=]==?|=>|\breturn|\b(?:const|let|var)\s+[\w$]+\s*=)[\s(]*$/;
const DECIDES_AFTER = /^\s*(?:&&|\|\||\?(?![.?])|[!=]==?)/;
const UNTRUSTED = String.raw`(?:!\s*${SUBJECT}|${SUBJECT}\s*(?:===?\s*(?:false|!1)|!==?\s*(?:true|!0)))`;
// To stay linear, no two neighbours match the same spaces, and the scan that may pass another `if` is bounded.
const TURNS_AWAY = [
  new RegExp(String.raw`\bif\s*\(\s*${UNTRUSTED}\s*(?:\|\|[^)]{0,300})?\)\s*(?:\{[^{}]*?)?\b(?:return|throw)\b`),
  // The test is all that the function does.
  new RegExp(
    String.raw`^[^{]*\{\s*if\s*\(\s*${SUBJECT}\s*\)(?:\s*\{[^{}]*\}|[^{};]*;)\s*else(?:\s*\{[^{}]*\}\s*|[^{};]*(?:;\s*)?)\}$`,
  ),
];
const LOOK_BACK = 80;
const NEAR = 300;

/** The offsets of the tests. */
function testsIn(source: string): number[] {
  return [...source.matchAll(USE)].flatMap(({ index, 0: use }) => {
    const before = source.slice(Math.max(0, index - LOOK_BACK), index).replace(/(?:[\w$]+\??\.)*$/, "");
    const after = source.slice(index + use.length, index + LOOK_BACK);
    return DECIDES_BEFORE.test(before) || DECIDES_AFTER.test(after) ? [index] : [];
  });
}

export const testsTrust = (handler: string): boolean => testsIn(handler).length > 0;

/** Whether a handler stops short of its work for an event that is not trusted. */
export const turnsAwayUntrusted = (handler: string): boolean =>
  testsTrust(handler) && TURNS_AWAY.some((pattern) => pattern.test(handler));

export interface TrustTest {
  /** The name of the function that was last begun before it, if it has one. */
  within: string | undefined;
  /** The code that leads up to it, in lower case. */
  leadUp: string;
}

const FUNCTION_NAME =
  /\bfunction\s+([\w$]+)|(?<![\w$])([\w$]+)\s*=\s*(?:async\s*)?(?:function\b|(?:\([^()]*\)|[\w$]+)\s*=>)/g;

export function trustTestsIn(script: string): TrustTest[] {
  return testsIn(script).map((at) => {
    const leadUp = script.slice(Math.max(0, at - NEAR), at);
    const [, declared, assigned] = [...leadUp.matchAll(FUNCTION_NAME)].at(-1) ?? [];
    return { within: declared ?? assigned, leadUp: leadUp.toLowerCase() };
  });
}

/** Short names are used again all over minified code, and so say nothing. */
export const isCalledBy = ({ within }: TrustTest, handler: string): boolean =>
  within !== undefined && within.length > 2 && (handler.match(/(?<![\w$])[\w$]+(?=\s*\()/g)?.includes(within) ?? false);

/** Whether the test seems to stand in a listener for that type of event. */
export const isInListenerFor = ({ leadUp }: TrustTest, type: string): boolean =>
  new RegExp(`["'\`]${type}["'\`]\\s*,|\\bon${type}\\s*[=:]`).test(leadUp);
