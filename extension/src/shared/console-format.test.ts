import assert from "node:assert/strict";
import { test } from "node:test";
import { formatted } from "./console-format";

test("format codes take the arguments in turn", () => {
  const line = (...values) => formatted(values, true).join("");
  assert.equal(line("%c%s has %d%%", "color: red", "Ada", "3", "left"), "Ada has 3% left");
  assert.equal(line("%s and %s", "%s"), "%s and %s");
  assert.equal(line("100%% %c"), "100%% %c");
  assert.equal(line("\u001b[31mred\u001b[0m", ""), "red ");
  assert.equal(formatted(["Error: 5%d", "x"], false).join(""), "Error: 5%d x");
});
