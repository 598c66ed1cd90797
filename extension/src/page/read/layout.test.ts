import assert from "node:assert/strict";
import { test } from "node:test";
import { BREAK, EDGE, GAP, layOut, readable, words } from "./layout";

test("white space collapses within and across pieces, and none is made up", () => {
  assert.equal(layOut([words("  Pay \n\t"), words(" now"), words("here ")]), "Pay nowhere");
  assert.equal(layOut([words("Pay"), GAP, GAP, words("now")]), "Pay now");
});

test("line breaks and indentation are kept where the page keeps them", () => {
  const text = "if x:\n    a()";
  assert.equal(layOut([{ text, spacing: "preserve" }]), text);
  assert.equal(layOut([{ text, spacing: "preserve-breaks" }]), "if x:\na()");
  assert.equal(layOut([{ text, spacing: "collapse" }]), "if x: a()");
  assert.equal(layOut([words("\u00a0\u00a0a()")]), "  a()");
});

test("nested blocks end a line once, and each break ends one", () => {
  assert.equal(layOut([EDGE, words("a "), EDGE, EDGE, words(" b"), EDGE]), "a\nb");
  assert.equal(layOut([words("a"), BREAK, BREAK, words("b")]), "a\n\nb");
});

test("what is not painted as a letter is not read", () => {
  assert.equal(readable([BREAK, words("\ue001 Check\u00adout\u200b")]), "Checkout");
});

test("runs say which node draws each part", () => {
  const [first, second, runs] = [{}, {}, []];
  const text = layOut(
    [
      { ...words(" Pay "), node: first },
      { ...words(" now"), node: second },
    ],
    runs,
  );
  assert.deepEqual(
    runs.map(({ start, end }) => text.slice(start, end)),
    ["Pay", "now"],
  );
  assert(runs[0].node === first && runs[1].node === second);
});
