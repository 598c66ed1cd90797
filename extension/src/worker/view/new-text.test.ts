import assert from "node:assert/strict";
import { test } from "node:test";
import { newTextLine } from "./new-text";

test("with nothing new there is no line", () => assert.deepEqual(newTextLine([], 100), []));

test("new text is quoted, once, in reading order, and marked if it has gone again", () => {
  const texts = [{ text: 'Say "hi"\ne1' }, { text: "Saved", gone: true, notice: true }, { text: "3" }, { text: "3" }];
  assert.deepEqual(newTextLine(texts, 100), [String.raw`new text: "Say \"hi\"\ne1" | "Saved" (gone again) | "3"`]);
});

test("an error outlasts other text when room is short, and the rest is counted", () => {
  const texts = [{ text: "One" }, { text: "A long paragraph" }, { text: "Card declined", notice: true }];
  assert.match(newTextLine(texts, 30)[0], /^new text: "One" \| "Card declined" \(\+1 more; browser_read/);
  assert.match(newTextLine(texts, 0)[0], /^new text: "Card declined" \(\+2 more/);
});
