// Key names and chords, on a US layout.
import { Failure } from "./failure";
import { nearest } from "./nearest";
import { clip, quote } from "./text";

export interface Key {
  key: string;
  code: string;
  keyCode: number;
  text?: string;
  modifiers: number;
}

const BITS = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };
type Modifier = keyof typeof BITS;
const MODIFIER_CODES = { Alt: 18, Control: 17, Meta: 91, Shift: 16 };
const NAMED: Record<string, number> = {
  Backspace: 8,
  Tab: 9,
  Enter: 13,
  Pause: 19,
  CapsLock: 20,
  Escape: 27,
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  Insert: 45,
  Delete: 46,
  ContextMenu: 93,
  ...MODIFIER_CODES,
  ...Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`F${index + 1}`, 112 + index])),
};
const ALIASES = new Map(
  Object.entries({
    ctrl: "Control",
    cmd: "Meta",
    command: "Meta",
    win: "Meta",
    super: "Meta",
    option: "Alt",
    esc: "Escape",
    return: "Enter",
    del: "Delete",
    up: "ArrowUp",
    down: "ArrowDown",
    left: "ArrowLeft",
    right: "ArrowRight",
    pgup: "PageUp",
    pgdn: "PageDown",
    space: " ",
    spacebar: " ",
    plus: "+",
    controlormeta: "Mod",
    mod: "Mod",
    ...Object.fromEntries(Object.keys(NAMED).map((name) => [name.toLowerCase(), name])),
  }),
);
/** The keys that may be written as the white space that they type. */
const BLANKS = new Map(Object.entries({ " ": " ", "\t": "Tab", "\n": "Enter", "\r": "Enter", "\r\n": "Enter" }));
/** Each key's plain and shifted character, its code and its key code. */
const CHARACTER_KEYS: [string, string, number][] = [
  ["  ", "Space", 32],
  [";:", "Semicolon", 186],
  ["=+", "Equal", 187],
  [",<", "Comma", 188],
  ["-_", "Minus", 189],
  [".>", "Period", 190],
  ["/?", "Slash", 191],
  ["`~", "Backquote", 192],
  ["[{", "BracketLeft", 219],
  ["\\|", "Backslash", 220],
  ["]}", "BracketRight", 221],
  ["'\"", "Quote", 222],
  ...[...")!@#$%^&*("].map((shifted, digit): [string, string, number] => [
    digit + shifted,
    `Digit${digit}`,
    48 + digit,
  ]),
  ...[..."abcdefghijklmnopqrstuvwxyz"].map((letter, index): [string, string, number] => [
    letter + letter.toUpperCase(),
    `Key${letter.toUpperCase()}`,
    65 + index,
  ]),
];
export const isMac = (): boolean => navigator.userAgent.includes("Mac");

export function modifierBits(names: string[]): number {
  return names.reduce(
    (bits, name) => bits | BITS[(name === "Mod" ? (isMac() ? "Meta" : "Control") : name) as Modifier],
    0,
  );
}

export function characterKey(character: string, modifiers = 0): Key {
  const [pair, code = "", keyCode = 0] = CHARACTER_KEYS.find(([pair]) => pair.includes(character)) ?? [];
  const commands = modifiers & ~BITS.Shift;
  // People write Control+A for Control+a.
  const plain = commands && /^[A-Z]$/.test(character) ? character.toLowerCase() : character;
  const key = pair && modifiers & BITS.Shift ? (pair[1] as string) : plain;
  const shift = pair && key !== pair[0] ? BITS.Shift : 0;
  return { key, code, keyCode, modifiers: modifiers | shift, ...(commands ? {} : { text: key }) };
}

export function parseChord(chord: string): Key {
  const refuse = (why: string) => new Failure("invalid_params", `key ${quote(clip(chord, 40))}: ${why}`);
  if (chord.length > 64) throw refuse("that is no key; to enter text use the op type");
  const parts = chord.trim() ? chord.trim().split(/\s*\+\s*(?=.)/s) : [BLANKS.get(chord.replace(/^ +$/, " ")) ?? chord];
  if (parts.length > 1 && parts[0] === "") throw refuse("write a chord as Shift+Tab");
  const names = parts.map(
    (part) =>
      ALIASES.get(part.toLowerCase()) ??
      /^(?:Key([A-Z])|Digit(\d))$/.exec(part)?.slice(1).join("").toLowerCase() ??
      part,
  );
  const last = names.pop() as string;
  const stranger = names.find((name) => name !== "Mod" && !Object.hasOwn(BITS, name));
  if (stranger !== undefined) throw refuse(`${quote(stranger)} is no modifier; use Alt, Control, Meta, Shift or Mod`);
  const modifiers = modifierBits(names);
  if (/^[^\p{Cc}\p{Cs}\s]$|^ $/u.test(last)) return characterKey(last, modifiers);
  const keyCode = Object.hasOwn(NAMED, last) ? NAMED[last] : undefined;
  if (keyCode === undefined)
    throw refuse(`no such key; did you mean ${nearest(last, Object.keys(NAMED), 1)[0]}? To enter text use the op type`);
  const types = last === "Enter" && !(modifiers & ~BITS.Shift);
  return {
    key: last,
    code: Object.hasOwn(BITS, last) ? `${last}Left` : last,
    keyCode,
    modifiers,
    ...(types ? { text: "\r" } : {}),
  };
}

export const modifiersIn = (bits: number): Modifier[] =>
  (Object.keys(BITS) as Modifier[]).filter((name) => bits & BITS[name]);

/** A modifier's own key, with those that are down once it has moved. */
export const modifierKey = (name: Modifier, down: Modifier[]): Key => ({
  key: name,
  code: `${name}Left`,
  keyCode: MODIFIER_CODES[name],
  modifiers: modifierBits(down),
});

export const heldKeys = (modifiers: number) => ({
  altKey: Boolean(modifiers & BITS.Alt),
  ctrlKey: Boolean(modifiers & BITS.Control),
  metaKey: Boolean(modifiers & BITS.Meta),
  shiftKey: Boolean(modifiers & BITS.Shift),
});

export const asEventInit = ({ key, code, keyCode, modifiers }: Key): KeyboardEventInit => ({
  key,
  code,
  keyCode,
  ...heldKeys(modifiers),
});
