// Splits CSS into the compounds that the browser matches and the pseudo-classes that we match.

import { unescapeCss } from "../aria/generated";
import { badSelector, closingQuote, compilePattern, isQuote, isQuoted, type TextMatch } from "./syntax";

export type Pseudo =
  | { name: "scope" | "visible" }
  | { name: "has-text" | "text"; match: TextMatch }
  | { name: "has" | "is" | "not"; list: Complex[] }
  | { name: "nth-match"; list: Complex[]; position: number };

export interface Compound {
  /** How this compound relates to the one before it: a space, ">", "+" or "~". */
  combinator: string;
  native: string;
  pseudos: Pseudo[];
}

/** One selector of a comma-separated list, from left to right. */
export type Complex = Compound[];

const MAX_DEPTH = 8;
const CLOSERS: Record<string, string> = { "(": ")", "[": "]" };
const TOKEN = /\\(?:[\da-f]{1,6}\s?|.)|::?[\w-]+|./isy;

export function parseCss(source: string, depth = 0): Complex[] {
  if (depth > MAX_DEPTH) throw badSelector(source, `nest pseudo-classes at most ${MAX_DEPTH} deep`);
  return splitAtCommas(source).map((part) => parseComplex(part, depth));
}

/** Cuts CSS into characters, escapes, pseudo-class names, and whole strings and bracketed groups. */
function tokensOf(source: string): string[] {
  const tokens: string[] = [];
  for (let at = 0; at < source.length; ) {
    const end = tokenEnd(source, at);
    tokens.push(source.slice(at, end));
    at = end;
  }
  return tokens;
}

function tokenEnd(source: string, start: number): number {
  const awaited: string[] = [];
  let at = start;
  do {
    const character = source[at];
    if (character === undefined) throw badSelector(source, `add the missing ${awaited.at(-1)}`);
    if (isQuote(character)) {
      at = closingQuote(source, at) + 1;
      if (!at) throw badSelector(source, `add the missing ${character}, or write text=… for plain text`);
      continue;
    }
    const closer = CLOSERS[character];
    if (closer) awaited.push(closer);
    else if (")]".includes(character) && awaited.pop() !== character) {
      throw badSelector(source, `remove the stray ${character}`);
    }
    TOKEN.lastIndex = at;
    TOKEN.test(source);
    at = TOKEN.lastIndex;
  } while (awaited.length);
  return at;
}

function splitAtCommas(source: string): string[] {
  const parts = [""];
  for (const token of tokensOf(source)) {
    if (token === ",") parts.push("");
    else parts[parts.length - 1] += token;
  }
  return parts.map((part) => part.trim());
}

function parseComplex(source: string, depth: number): Complex {
  const complex: Complex = [];
  const tokens = tokensOf(source);
  let combinator = " ";
  let compound: Compound | undefined;
  for (let token = tokens.shift(); token !== undefined; token = tokens.shift()) {
    if (/^[\s>+~]$/.test(token)) {
      compound = undefined;
      if (!token.trim()) continue;
      if (combinator !== " ") throw badSelector(source, `put a selector between ${combinator} and ${token}`);
      if (!complex.length) complex.push({ combinator, native: "", pseudos: [{ name: "scope" }] });
      combinator = token;
      continue;
    }
    if (!compound) {
      compound = { combinator, native: "", pseudos: [] };
      complex.push(compound);
      combinator = " ";
    }
    const group = token.startsWith(":") && tokens[0]?.startsWith("(") ? (tokens.shift() ?? "") : "";
    const pseudo = parsePseudo(token, group, depth);
    if (pseudo) compound.pseudos.push(pseudo);
    else compound.native += token + group;
    // What follows would be joined to the name before, and so name something else.
    if (pseudo && /^[^\s>+~.#[:]/.test(tokens[0] ?? ""))
      throw badSelector(source, `put a space after ${token}${group && "(…)"}`);
  }
  if (!complex.length) throw badSelector(source, "a CSS selector is missing; remove the extra comma or add one");
  if (combinator !== " ") throw badSelector(source, `put a selector after ${combinator}`);
  return complex;
}

function parsePseudo(token: string, group: string, depth: number): Pseudo | undefined {
  const inside = group.slice(1, -1);
  const strings = (most: number): string[] => {
    const parts = splitAtCommas(inside);
    if (parts.length > most || !parts.every(isQuoted)) {
      throw badSelector(token + group, `put the text in quotes, as in ${token}("Log in")`);
    }
    return parts.map((part) => unescapeCss(part.slice(1, -1)));
  };
  switch (token.toLowerCase()) {
    case ":scope":
      return { name: "scope" };
    case ":visible":
      return { name: "visible" };
    case ":has-text":
      return { name: "has-text", match: { kind: "contains", text: strings(1).join() } };
    case ":text":
      return { name: "text", match: { kind: "contains", text: strings(1).join() } };
    case ":text-is":
      return { name: "text", match: { kind: "equals", text: strings(1).join() } };
    case ":text-matches": {
      const [pattern = "", flags = ""] = strings(2);
      return { name: "text", match: { kind: "pattern", pattern: compilePattern(pattern, flags) } };
    }
    case ":has":
      return { name: "has", list: parseCss(inside, depth + 1) };
    case ":is":
    case ":where":
      return { name: "is", list: parseCss(inside, depth + 1) };
    case ":not":
      return { name: "not", list: parseCss(inside, depth + 1) };
    case ":nth-match": {
      const [, list, position] = /^(.*),\s*([1-9]\d*)\s*$/s.exec(inside) ?? [];
      if (!list) throw badSelector(token + group, "give a selector and a position from 1, as in :nth-match(li, 2)");
      return { name: "nth-match", list: parseCss(list, depth + 1), position: Number(position) };
    }
    case ":contains":
      throw badSelector(token + group, 'there is no :contains(); use :has-text("…")');
    default:
      return undefined;
  }
}
