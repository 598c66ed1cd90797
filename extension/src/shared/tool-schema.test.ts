import assert from "node:assert/strict";
import { test } from "node:test";
import { fuzz } from "../../testing/fuzzer";
import { problemWith, type Schema, signatureOf } from "./tool-schema";

const order = {
  required: ["size"],
  properties: {
    size: { enum: [1, 2], description: "Seats" },
    speed: { oneOf: [{ const: "x", title: "Express" }, { const: "s" }] },
    to: { type: "object", required: ["city"], properties: { city: { type: "string" } }, additionalProperties: true },
    tags: { type: "array", items: { type: "string" } },
  },
};

test("a signature keeps descriptions, titles, numbers and nested fields", () => {
  assert.equal(
    signatureOf("order", order),
    'order(size*: 1|2 ("Seats"), speed: "x" ("Express")|"s", to: {city*: string, …}, tags: [string])',
  );
});

test("input is held to the schema at every depth", () => {
  for (const [input, problem] of [
    [{ size: 1, speed: "x", to: { city: "Oslo", floor: 2 }, tags: ["a"] }, undefined],
    [{ size: "1" }, "got a wrong size"],
    [{ size: 1, speed: "Express" }, "got a wrong speed"],
    [{ size: 1, to: {} }, "needs to.city"],
    [{ size: 1, tags: ["a", 2] }, "got a wrong tags.1"],
    [{ size: 1, constructor: 1 }, "does not take constructor"],
  ])
    assert.equal(problemWith(input, order), problem);
});

test("what a schema does not forbid is passed on", () => {
  const inner = { properties: { ratio: { type: "float" }, note: { type: "string", nullable: true } } };
  const schema = { properties: { open: inner, shut: { ...inner, additionalProperties: false } } };
  assert.equal(problemWith({ open: { ratio: 0.5, note: null, more: 1 } }, schema), undefined);
  assert.equal(problemWith({ shut: { more: 1 } }, schema), "does not take shut.more");
});

test("a schema of nonsense breaks neither", () => {
  const odd = [null, 1, "x", [], [null], { a: null }, true];
  for (const key of ["type", "enum", "oneOf", "items", "required", "properties", "const", "description"])
    for (const value of odd) {
      const schema = { [key]: value, properties: { a: { [key]: value }, b: value } };
      assert.match(signatureOf("t", schema), /^t\(a\*?: .*\)$/);
      assert.doesNotThrow(() => problemWith({ a: [{}], b: {} }, schema));
    }
});

const CALLS = {
  samples: [
    JSON.stringify([order, { size: 1, speed: "x", to: { city: "Oslo" }, tags: ["a"] }]),
    '[{"anyOf":[{"type":["object","null"]},{"const":1}],"properties":{"a":{"nullable":true}}},{"a":null}]',
    '[{"required":["constructor"]},{}]',
    '[{"properties":{"a":{"type":[{"toString":1}]}},"required":[{"toString":1}]},{}]',
  ],
  words: [
    ...'null true 1 "a" [] {} "a":{}, "toString":1, "string" "integer" \\n \\u2028'.split(" "),
    ...["type", "enum", "const", "oneOf", "items", "required", "properties", "title"].flatMap((name) =>
      ['"a"', "[{}]", '{"a":{}}'].map((value) => `"${name}":${value},`),
    ),
  ],
};

fuzz("any schema has a signature of one line, and holds input to what it requires", CALLS, (text) => {
  let schema: Schema;
  let input: object;
  try {
    [schema, input] = JSON.parse(text);
  } catch {
    return;
  }
  if (Object(schema) !== schema || Object(input) !== input || Array.isArray(schema) || Array.isArray(input)) return;
  const problem = problemWith(input, schema);
  assert.doesNotMatch(`${signatureOf("t", schema)} ${problem}`, /[\p{Cc}\u2028\u2029]/u);
  const required = Array.isArray(schema.required) ? schema.required : [];
  if (required.some((name) => typeof name === "string" && !Object.hasOwn(input, name))) assert(problem);
  assert.equal(problemWith(input, { anyOf: [schema, {}] }), undefined);
  assert.equal(!problemWith(Object.fromEntries(Object.entries(input).reverse()), schema), !problem);
});
