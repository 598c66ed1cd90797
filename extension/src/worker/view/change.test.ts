import assert from "node:assert/strict";
import { test } from "node:test";
import { changeSince, remember } from "./change";

/** Each row is written as its ref, then perhaps a mark of its state. */
const table = (rows: string, { document = "one", scroll = 0 } = {}) => ({
  document,
  head: ["Cart — https://shop.example/", `tab 41 · scroll ${scroll}/2400`],
  rows: new Map(rows.split(" ").map((row) => [row.slice(0, 2), row])),
});

test("a mostly unchanged page gives only new and changed rows, and the refs that left", () => {
  assert.deepEqual(changeSince(table("e1 e2 e3 e4"), table("e1 e2✓ e4 e5", { scroll: 90 })), {
    head: ["tab 41 · scroll 90/2400"],
    refs: new Set(["e2", "e5"]),
    gone: ["e3"],
  });
  assert.deepEqual(changeSince(table("e1"), table("e1")), { head: [], refs: new Set(), gone: [] });
});

test("a first look, another page, a new order or mostly new rows need the whole table", () => {
  assert.equal(changeSince(undefined, table("e1 e2 e3")), undefined);
  for (const now of [table("e1 e2 e3", { document: "two" }), table("e2 e1 e3"), table("e1 e4 e5")])
    assert.equal(changeSince(table("e1 e2 e3"), now), undefined);
});

test("a search brings the rows that it showed up to date, and no others come or go", () => {
  const memory = {};
  remember(memory, table("e1 e2 e3"), false);
  remember(memory, table("e2✓ e9"), true);
  assert.deepEqual(memory.table, table("e1 e2✓ e3"));
});
