import assert from "node:assert/strict";
import { test } from "node:test";
import { clip, fold, quote } from "./text";

test("clip never leaves half a character", () => {
  assert.equal(clip("ab😀cd", 4), "ab…");
  assert.equal(clip("abcd", 4), "abcd");
});

test("quote keeps text on one line and in its order", () => {
  assert.equal(quote('a"\n\u2028\u202eb'), '"a\\"\\n\\u2028\\u202eb"');
});

test("fold ignores case, spacing and soft hyphens", () => {
  assert.equal(fold("  Check\u00adOut \n NOW"), "checkout now");
});
