import assert from "node:assert/strict";
import { test } from "node:test";
import { setNewest } from "./bounded";

test("an entry that is set again outlives those set since", () => {
  const entries = new Map();
  for (const [value, key] of [..."abac"].entries()) setNewest(entries, key, value, 2);
  assert.deepEqual(Object.fromEntries(entries), { a: 2, c: 3 });
});
