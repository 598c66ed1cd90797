import assert from "node:assert/strict";
import { test } from "node:test";
import { fuzz } from "../../testing/fuzzer";
import { below, mixture, property } from "../../testing/seeded";
import { placesIn } from "./stack";

test("only the frames of files, in the error's own task, are kept", () => {
  const stack = [
    "write@<anonymous code>:1:9",
    "Cart/add@http://shop.test:8080/node_modules/@cart/a.js:3:7",
    "Cart/<@http://shop.test/b.js:1:1",
    "@http://shop.test/ line 2 > eval:1:1",
    "dispatch@moz-extension://id/page.js:2:7",
    "setTimeout handler*start@http://shop.test/c.js:4:4",
    "main@http://shop.test/c.js:9:1",
  ];
  assert.deepEqual(placesIn(stack.join("\n")), [
    { name: "add", url: "http://shop.test:8080/node_modules/@cart/a.js", line: 2, column: 6 },
    { name: "", url: "http://shop.test/b.js", line: 0, column: 0 },
  ]);
});

property("a frame's place is read back whatever its address holds", 300, () => {
  const url = `http://a.test/${mixture(["@", ":", "1", "*", "/", "?", "x"], 8)}`;
  const [line, column] = [below(5000), below(5000)];
  assert.deepEqual(placesIn(`f@${url}:${line + 1}:${column + 1}\n`), [{ name: "f", url, line, column }]);
});

const STACKS = {
  samples: ["pay@http://shop.test/@fs/a.js:3:14\nb/<@http://shop.test/b.js:1:1\nasync*c@http://shop.test/c.js:2:2"],
  words: ["@", ":1", "*", "/<", "\n", "moz-extension://a/", " line 2 > eval"],
};

fuzz("each place stands in the stack, and a frame on top comes first", STACKS, (stack) => {
  for (const { name, url, line, column } of placesIn(stack))
    assert(stack.includes(`${name}@${url}:`) && line >= 0 && column >= 0 && !url.startsWith("moz-extension:"));
  const top = { name: "top", url: "http://shop.test/a.js", line: 1, column: 2 };
  assert.deepEqual(placesIn(`top@${top.url}:2:3\n${stack}`)[0], top);
});
