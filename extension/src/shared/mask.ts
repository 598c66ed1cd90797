// Takes passwords and credentials out of text, as the protocol's Masking lays down. The Go package mask is its twin.
import { Hidden, type MaskRule, Masking as policy } from "../protocol.gen";
import { keepNewest } from "./bounded";

type Kind = NonNullable<MaskRule["only"]> | "prose";
/** Where a secret lies in a text. Only a known password has `plain`, which says whether it is a plain word. */
type Span = { start: number; end: number; plain?: boolean; quote?: boolean };

/** How much of the text before a value can say what it is. */
const LOOK_BACK = 100;
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", nbsp: "\u00a0" };
const matches = (pattern: string, text: string, flags = "") => new RegExp(pattern, flags).test(text);

const snakeCase = (name: string): string =>
  name
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .toLowerCase()
    .replace(/(?:%[\da-f]{2}|[^a-z\d])+/g, "_")
    .replace(/^_|_$/g, "");

export const namesSecret = (name: string): boolean => matches(policy.secret_name, snakeCase(name));

const isSecret = (name: string, value: string): boolean =>
  value !== "" && namesSecret(name) && !matches(policy.harmless, `${snakeCase(name)}=${value}`);

function lastGroup(match: RegExpExecArray | null): Span {
  const [start = 0, end = 0] = match?.indices?.slice(1).findLast(Boolean) ?? [];
  return { start, end };
}

/** The place after the bracket that closes the one at `start`, or the end of a text that was cut short. */
function closing(text: string, start: number): number {
  let depth = 0;
  for (const { 0: token, index } of text.slice(start).matchAll(/"(?:[^"\\]|\\.)*"|[[\]{}]/g)) {
    depth += Number("[{".includes(token)) - Number("]}".includes(token));
    if (!depth) return start + index + 1;
  }
  return text.length;
}

function* credentials(text: string, kind: Kind): Generator<Span> {
  let next = 0;
  for (const { 0: separator, index } of text.matchAll(/(?::|(?<= )=)[ \t\r\n]*|=/g)) {
    const [from, start] = [Math.max(0, index - LOOK_BACK), index + separator.length];
    const name = /"[^"]*"$|'[^']*'$|[\w.%$[\]-]*$/.exec(text.slice(from, index).trimEnd())?.[0] ?? "";
    if (index < next || !namesSecret(name)) continue;
    for (const { before, value, only = kind, quote } of policy.values) {
      if (only !== kind || !matches(before, text.slice(from, start), "i")) continue;
      const span = lastGroup(Object.assign(new RegExp(value, "dy"), { lastIndex: start }).exec(text));
      if (span.start === start && /^[[{]$/.test(text.slice(start, span.end))) span.end = closing(text, start);
      if (!isSecret(name, text.slice(span.start, span.end))) continue;
      next = Math.max(next, span.end);
      yield { ...span, quote };
    }
  }
  for (const shape of policy.shapes)
    for (const match of text.matchAll(new RegExp(shape, "dg")))
      if (match.length === 2 || isSecret(match[1] ?? "", match[2] ?? "")) yield lastGroup(match);
}

function meaning(code: string): string {
  if (code === "+") return " ";
  if (code[0] === "\\") return code === "\\'" ? "'" : JSON.parse(`"${code}"`);
  if (code[0] === "&") return ENTITIES[code.slice(1, -1)] ?? String.fromCodePoint(Number(`0${code.slice(2, -1)}`));
  const bytes = Uint8Array.from(code.slice(1).split("%"), (hex) => Number.parseInt(hex, 16));
  try {
    return decodeURIComponent(code);
  } catch {
    // A form on a page that declares Latin-1, or no encoding at all.
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

/** Looks at each reading of a text. One kind of escape is undone at a time, since a password may look like another. */
function throughEscapes(
  text: string,
  depth: number,
  seen: Map<string, number>,
  look: (text: string) => Span[],
): Span[] {
  const spans = look(text);
  // A named value ends where the first reading says, unless at an escape: with its quotes unescaped, it would run on.
  const named = new Set(
    spans.filter(({ plain, end }) => plain === undefined && text[end] !== "\\").map(({ start }) => start),
  );
  for (const pattern of depth ? policy.escapes : []) {
    const marks = [{ at: 0, lost: 0 }];
    const plain = text.replace(new RegExp(pattern, "g"), (code, index: number) => {
      const meant = meaning(code);
      const lost = (marks.at(-1)?.lost ?? 0) + code.length - meant.length;
      marks.push({ at: index + code.length - lost, lost });
      return meant;
    });
    if (plain === text || (seen.get(plain) ?? 0) >= depth) continue;
    const origin = (place: number) => place + (marks.findLast(({ at }) => at <= place)?.lost ?? 0);
    for (const span of throughEscapes(plain, depth - 1, seen.set(plain, depth), look))
      if (span.plain !== undefined || !named.has(origin(span.start)))
        spans.push({ start: origin(span.start), end: origin(span.end), plain: span.plain });
  }
  return spans;
}

/** Puts one stand-in for spans that overlap. */
function replace(text: string, spans: Span[]): string {
  let [masked, copied] = ["", 0];
  for (const { start, end, quote } of spans.sort((a, b) => a.start - b.start || b.end - a.end)) {
    if (start >= copied) masked += text.slice(copied, start) + (quote ? `"${Hidden}"` : Hidden);
    copied = Math.max(copied, end);
  }
  return masked + text.slice(copied);
}

export class Masker {
  private readonly passwords = new Map<string, RegExp>();

  /** A password is also found with its spacing changed, or its end cut off. */
  learn(password: string): void {
    const text = [...password.toWellFormed()].slice(0, policy.most_runes).join("");
    const pattern = (text.match(/[ \t\n\f\r+]+|./gsu) ?? []).reduceRight((rest, piece, index) => {
      const own = /^[ \t\n\f\r+]/.test(piece) ? `[\\s+]{${piece.length},}` : piece.replace(/[$(-+./?[-^{-}]/, "\\$&");
      return index < policy.min_clipped ? own + rest : `(?:${own}${rest}|(?=…))`;
    }, "");
    // The first few letters of one that is typed key by key are no password of their own.
    for (let length = 1; length < policy.min_searched; length++) this.passwords.delete(text.slice(0, length));
    this.passwords.delete(text);
    if (text) keepNewest(this.passwords.set(text, new RegExp(pattern, "g")), policy.most_passwords);
  }

  /** Hides the known passwords and, given a kind of text, the credentials in it. */
  hide(text: string, kind?: "prose" | "data"): string {
    return replace(text, this.find(text, kind));
  }

  /** A value that comes with its name, as a header's does. */
  named(name: string, value: string): string {
    return isSecret(name, value) ? Hidden : this.hide(value, "data");
  }

  /** Also for a title, which is the address of a page that has none. */
  address(text: string): string {
    const { 0: path = "", 1: user } = new RegExp(policy.address).exec(text) ?? [];
    const spans = this.find(text, "address").filter(({ plain, start }) => !plain || start >= path.length);
    return replace(text, user ? [...spans, { start: 0, end: user.length }] : spans);
  }

  /** Hides the known passwords that are no plain word. */
  unusual(text: string): string {
    const hidden = this.find(text).filter(({ plain }) => !plain);
    return replace(text, hidden);
  }

  private find(whole: string, kind?: Kind): Span[] {
    if (!kind && !this.passwords.size) return [];
    return throughEscapes(whole, policy.depth, new Map(), (text) => {
      const spans = kind ? [...credentials(text, kind)] : [];
      for (const [password, pattern] of this.passwords)
        for (const { 0: found, index: start } of text.matchAll(pattern)) {
          const end = start + found.length;
          const around = [text.slice(Math.max(0, start - 3), start), text.charAt(end)] as const;
          if (
            password.length >= policy.min_searched ||
            (matches(policy.value_start, around[0]) && matches(policy.value_end, around[1]))
          )
            spans.push({ start, end, plain: matches(policy.plain_word, password) });
        }
      return spans;
    });
  }
}
