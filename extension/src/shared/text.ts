// Page text is untrusted. These keep it on one line, inside its quotes and valid Unicode.

export { Hidden as HIDDEN } from "../protocol.gen";

/** Collapses white space, and drops the invisible characters that only pad text. */
export const squash = (text: string): string =>
  text
    .replace(/[\u00ad\u200b\ufeff]/g, "")
    .replace(/[\s\u0085]+/g, " ")
    .trim();

/** The form in which text is compared when case and spacing do not matter. */
export const fold = (text: string): string => squash(text).normalize("NFC").toLowerCase();

/** The first `length` code units, never half of a surrogate pair. */
export function head(text: string, length: number): string {
  const last = text.charCodeAt(length - 1);
  return text.slice(0, last >= 0xd800 && last <= 0xdbff ? length - 1 : Math.max(0, length));
}

export const clip = (text: string, length: number): string =>
  text.length <= length ? text : `${head(text, length - 1)}…`;

/** Escapes control characters, line separators and the marks that reorder text. */
export const escapeUnsafe = (text: string): string =>
  text.replace(
    /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

/** JSON quoting, with those escapes too. */
export const quote = (text: string): string => escapeUnsafe(JSON.stringify(text.toWellFormed()));
