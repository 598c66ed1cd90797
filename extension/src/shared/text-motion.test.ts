import assert from "node:assert/strict";
import { test } from "node:test";
import { below, mixture, property } from "../../testing/seeded";
import { lineAt, pastCharacter, pastWord } from "./text-motion";

const byLetters = (text: string): number => [...text].length;
const PIECES = ["a", "word", " ", "  ", "-", "\n", "é", "🙂", ".", "longlonglonglong"];

test("a caret passes whole characters and words", () => {
  assert.equal(pastCharacter("a👩‍👧b", 1, true), 6);
  assert.equal(pastCharacter("ae\u0301", 3, false), 1);
  assert.equal(pastWord("one  naïve, x", 3, true), 10);
  assert.equal(pastWord("one naïve  x", 11, false), 4);
});

test("lines wrap after words, and within one that is too long", () => {
  const lineOf = (text: string, at: number) => {
    const { start, end } = lineAt(text, at, 9, byLetters);
    return text.slice(start, end);
  };
  assert.equal(lineOf("aaaa bbbb cccc\ndd", 2), "aaaa bbbb");
  assert.equal(lineOf("aaaa bbbb cccc\ndd", 10), "cccc");
  assert.equal(lineOf("\n\nx", 1), "");
  assert.equal(lineOf("0123456789abc", 12), "9abc");
});

property("every place lies in its own line, and every step moves until the text ends", 500, () => {
  const text = mixture(PIECES, 12);
  const at = pastCharacter(text, below(text.length + 1), false);
  const { start, end } = lineAt(text, at, 1 + below(12), byLetters);
  assert(start <= at && at <= end && !text.slice(start, end).includes("\n"), JSON.stringify([text, at, start, end]));
  for (const past of [pastCharacter, pastWord]) {
    assert.equal(past(text, at, true) > at, at < text.length);
    assert.equal(past(text, at, false) < at, at > 0);
  }
});
