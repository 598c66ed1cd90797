import assert from "node:assert/strict";
import { test } from "node:test";
import { below, pick, property, some } from "../../testing/seeded";
import { mergeOrder } from "./merge-order";
import { type Mark, overlapOf, tailOf } from "./overlap";

const HEIGHT = 20;

const marksOf = (texts: string[], shift = 0): Mark[] =>
  texts.map((text, row) => ({
    x: 0,
    y: row * HEIGHT + shift,
    height: HEIGHT,
    index: undefined,
    cells: new Map(text.split(" ").map((cell, column) => [`${column}`, cell])),
  }));

const windowOf = (marks: Mark[]) => ({
  length: marks.length,
  placeOf: (row: number) => marks[row] as Mark,
  cellsOf: (row: number) => (marks[row] as Mark).cells,
});

property("rows that stay in place are found however many are equal", 300, () => {
  const rows = marksOf(some(60, () => pick(["a", "a", "b"]), 10));
  const taken = 1 + below(rows.length);
  const from = below(taken);
  const found = overlapOf(rows.slice(0, taken).slice(-3), windowOf(rows.slice(from)), below(5));
  assert.deepEqual(found, { last: taken - 1 - from });
});

property("rows that moved are found by their text, or the answer is in doubt", 300, () => {
  const texts = some(60, () => `${below(4)}`, 10);
  const taken = 3 + below(texts.length - 3);
  const from = below(taken - 2);
  const moved = marksOf(texts, pick([-7, 5, 9])).slice(from);
  const found = overlapOf(marksOf(texts).slice(taken - 3, taken), windowOf(moved));
  assert.deepEqual(found, { last: taken - 1 - from });
});

test("what cannot be known is said", () => {
  const tail = marksOf(["a 1", "a 1"]);
  assert.equal(overlapOf(tail, windowOf(marksOf(["a 1", "a 1", "a 1"], 300)))?.doubt, "guessed");
  assert.deepEqual(overlapOf(tail, windowOf(marksOf(["b 2", "a 2"]))), { last: 1, doubt: "changed" });
  assert.equal(overlapOf(tail, windowOf(marksOf(["b 1", "c 1"]))), undefined);
  assert.equal(overlapOf(tail, windowOf(marksOf(["b 2", "c 3"]))), undefined);
});

test("a run of equal rows that moved is known by the row before it", () => {
  const texts = ["a", "b", "c", "c", "c", "c", "c", "c", "d"];
  assert.deepEqual(overlapOf(tailOf(marksOf(texts).slice(0, 6)), windowOf(marksOf(texts, HEIGHT))), { last: 5 });
});

test("a late key goes after the one that it follows", () => {
  const order = ["title", "price"];
  mergeOrder(order, ["badge", "title", "was", "price", "stock"]);
  assert.deepEqual(order, ["badge", "title", "was", "price", "stock"]);
});
