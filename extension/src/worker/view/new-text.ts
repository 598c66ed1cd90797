// The line of a reply that tells which text a batch brought.
import type { NewText } from "../../page/watch/texts";
import { quote } from "../../shared/text";
import { toolFor } from "../session";
import { fitting } from "./table";

const write = ({ text, gone }: NewText) => quote(text) + (gone ? " (gone again)" : "");

/** Those of the texts that a reply's lines give. */
export const toldIn = (lines: string[], texts: NewText[]): string[] => [
  ...new Set(texts.filter((each) => lines.some((line) => line.includes(write(each)))).map(({ text }) => text)),
];

/** In reading order. Where not all fit, notices are the last to go. */
export function newTextLine(texts: NewText[], room: number): string[] {
  const all = [...new Set(texts.map(write))];
  if (!all.length) return [];
  const ranked = [...new Set([...texts.filter(({ notice }) => notice).map(write), ...all])];
  const fits = fitting(ranked, room, " | ".length);
  const kept = new Set(ranked.slice(0, Math.max(1, fits.length)));
  const rest = all.length > kept.size ? ` (+${all.length - kept.size} more; ${toolFor("browser_read")} has all)` : "";
  return [`new text: ${all.filter((text) => kept.has(text)).join(" | ")}${rest}`];
}
