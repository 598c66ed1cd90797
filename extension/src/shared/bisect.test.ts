import assert from "node:assert/strict";
import { below, property } from "../../testing/seeded";
import { firstIndex } from "./bisect";

property("the first index that passes is found, or the length", 500, () => {
  const [length, first] = [below(20), below(25)];
  assert.equal(
    firstIndex(length, (index) => index >= first),
    Math.min(first, length),
  );
});
