// The line of a reply that tells which text a batch brought.
import type { NewText } from "../../page/watch/texts";
import { quote } from "../../shared/text";
import { toolFor } from "../session";
import { fitting } from "./table";

export function newTextLine(texts: NewText[], room: number): string[] {
  const ordered = texts.toSorted((a, b) => Number(b.notice) - Number(a.notice));
  const all = [...new Set(ordered.map(({ text }) => quote(text)))];
  const shown =
    fitting(
      all.map((text) => `${text} |`),
      room,
    ).length || Math.min(1, all.length);
  return all.length
    ? [
        `new text: ${all.slice(0, shown).join(" | ")}${all.length > shown ? ` (+${all.length - shown} more; ${toolFor("read")} has all)` : ""}`,
      ]
    : [];
}
