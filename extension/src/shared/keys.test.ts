import assert from "node:assert/strict";
import { test } from "node:test";
import { fuzz } from "../../testing/fuzzer";
import { anyCase, mixture, pick, property, some } from "../../testing/seeded";
import { Failure } from "./failure";
import { asEventInit, type Key, modifiersIn, parseChord } from "./keys";

/** What a page's listener would see of the key. */
function heard(chord: string): string {
  const { key, code, ...held } = asEventInit(parseChord(chord));
  return [...["ctrl", "meta", "alt", "shift"].filter((name) => held[`${name}Key`]), key, code].join(" ");
}

test("a key is a name, a character or a chord", () => {
  assert.equal(heard("Escape"), "Escape Escape");
  assert.equal(heard("a"), "a KeyA");
  assert.equal(heard("Shift+Tab"), "shift Tab Tab");
  assert.equal(heard("Control+Enter"), "ctrl Enter Enter");
});

test("a character comes with the Shift that a person would hold", () => {
  assert.equal(heard("A"), "shift A KeyA");
  assert.equal(heard("?"), "shift ? Slash");
  assert.equal(heard("Shift+1"), "shift ! Digit1");
  assert.equal(heard("Control+A"), "ctrl a KeyA");
});

test("Mod is Command on a Mac and Control elsewhere", (t) => {
  assert.equal(heard("Mod+a"), "ctrl a KeyA");
  t.after(() => Object.assign(navigator, { userAgent: "Linux" }));
  Object.assign(navigator, { userAgent: "Macintosh" });
  assert.equal(heard("Mod+a"), "meta a KeyA");
});

test("characters and Enter type, and other keys do not", () => {
  const typed = ["é", "😀", "Space", "Enter", "Tab", "Control+Enter"].map((chord) => parseChord(chord).text);
  assert.deepEqual(typed, ["é", "😀", " ", "\r", undefined, undefined]);
});

test("what is no key is refused with the next step", () => {
  assert.throws(() => parseChord("Hyper+a"), { kind: "invalid_params", message: /"Hyper".*Control/ });
  assert.throws(() => parseChord("Entr"), { kind: "invalid_params", message: /did you mean Enter/ });
  assert.throws(() => parseChord("hello there"), { kind: "invalid_params", message: /the op type/ });
});

const MODIFIERS = [
  [1, ["Alt", "Option"]],
  [2, ["Control", "Ctrl", "Mod", "ControlOrMeta"]],
  [4, ["Meta", "Cmd", "Command"]],
  [8, ["Shift"]],
];
/** A key as written, with the code and key code that a US keyboard gives it. */
const KEYS = [
  ["a", "KeyA", 65],
  ["z", "KeyZ", 90],
  ["7", "Digit7", 55],
  ["=", "Equal", 187],
  ["-", "Minus", 189],
  ["Space", "Space", 32],
  ["Enter", "Enter", 13],
  ["esc", "Escape", 27],
  ["TAB", "Tab", 9],
  ["Down", "ArrowDown", 40],
  ["F12", "F12", 123],
];

property("any chord parses or is refused", 5000, () => {
  const pieces = [..."+++ \t\naA1é😀\ud800", ..."Shift ctrl Mod Enter Key Digit F1 constructor __proto__".split(" ")];
  const chord = mixture(pieces, pick([3, 6, 60]));
  try {
    const { key, code, keyCode, modifiers, text = key } = parseChord(chord);
    assert(key && typeof code === "string" && Number.isInteger(keyCode) && modifiers >= 0 && modifiers < 16, chord);
    assert(text === key ? /^(.|[A-Z]\w+)$/su.test(key) : key === "Enter", chord);
  } catch (error) {
    assert(error instanceof Failure && error.kind === "invalid_params", error);
    assert(error.message.length < 700 && !/\n|undefined/.test(error.message), error.message);
  }
});

property("chords keep their key and modifiers", 5000, () => {
  const held = some(4, () => pick(MODIFIERS));
  const bits = held.reduce((all, [bit]) => all | bit, 0);
  const [name, code, keyCode] = pick(KEYS);
  const chord = [...held.map(([, names]) => anyCase(pick(names))), name].join(pick(["+", " + "]));
  const parsed = parseChord(chord);
  assert.deepEqual([parsed.code, parsed.keyCode], [code, keyCode], chord);
  assert.equal(parsed.modifiers, bits, chord);
  if (bits & 7) assert.equal(parsed.text, undefined, `${chord} is a command, and types nothing`);
  assert.deepEqual(parseChord(chord.replace(/[^+]+$/, "+")), parseChord(chord.replace(/[^+]+$/, "Shift+=")), chord);
});

const CHORDS = {
  samples: ["a", "Control + Shift+Tab", "Mod++", "KeyA", "é", " ", "\r", "\r\n", "\n\n", "\u00a0", "\ud800", "Alt+\0"],
  words: "+ Alt ctrl Cmd Shift Mod Enter Space Plus Esc Up F1 Key Digit A 1 !".split(" "),
};

fuzz("a chord presses what it names, and reads the same when spelt out", CHORDS, (chord) => {
  let pressed: Key;
  try {
    pressed = parseChord(chord);
  } catch (error) {
    assert(error instanceof Failure && error.kind === "invalid_params", error);
    return assert(error.message.length < 700 && !/[\r\n]/.test(error.message), error.message);
  }
  const { key, modifiers, text } = pressed;
  assert.deepEqual(parseChord([...modifiersIn(modifiers), key === " " ? "Space" : key].join("+")), pressed);
  assert(key.isWellFormed() && !/\p{Cc}/u.test(key), "no keyboard has that key");
  if (key === " ") assert.match(chord, /^ +$|space(bar)?\s*$/i);
  if (modifiers & 7) assert.equal(text, undefined, "a command types nothing");
  for (const name of modifiersIn(modifiers & 7))
    assert.match(
      chord,
      new RegExp(`(${MODIFIERS.find(([, names]) => names[0] === name)[1].join("|")}|win|super)\\s*\\+`, "i"),
    );
  if (chord.length < 55 && chord.trim()) {
    const held = parseChord(`Alt+${chord.trim()}`);
    assert.deepEqual([held.code, held.modifiers & 7], [pressed.code, (modifiers & 7) | 1]);
  }
});
