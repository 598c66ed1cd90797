import assert from "node:assert/strict";
import { test } from "node:test";
import vectors from "../../../protocol/testdata/masking.json";
import { pick, property } from "../../testing/seeded";
import { Masking } from "../protocol.gen";
import { Masker } from "./mask";

function hide(as: string, text: string, known: string[] = []): string {
  const masker = new Masker();
  for (const password of known) masker.learn(password);
  if (as === "address" || as === "unusual") return masker[as](text);
  return masker.hide(text, as === "known" ? undefined : as);
}

// The Go package mask runs the same file. A case with no `want` must stay as it is.
for (const [group, cases] of Object.entries(vectors))
  test(`the shared vectors: ${group}`, () => {
    for (const { as, text, known, want = text } of cases) {
      assert.equal(hide(as, text, known), want);
      assert.equal(hide(as, want, known), want);
    }
  });

type Holder = (name: string, value: string) => string;

const HOLDERS: Holder[] = [
  (name, value) => JSON.stringify({ [name]: value, n: "kept" }),
  (name, value) => JSON.stringify({ [name]: [value], n: "kept" }, null, 1),
  (name, value) => JSON.stringify({ [name]: { value }, n: "kept" }),
  (name, value) => `${new URLSearchParams({ [name]: value, n: "kept" })}`,
  (name, value) => `https://a.test/?${name}=${encodeURIComponent(value)}&n=kept`,
];

property("a secret is found however it is nested", 1000, (round) => {
  const secret = `Zq9${Array.from({ length: round % 12 }, () => pick([..."ab25%\\\"'&+= /<]}é😀"])).join("")}Kv7`;
  const name = pick(["x", "token", "userPwd", "otpCode", "PHPSESSID"]);
  let text = pick(HOLDERS)(name, secret);
  for (let depth = round % Masking.depth; depth > 0; depth--) text = pick(HOLDERS)("data", text);
  const got = hide("data", text, name === "x" ? [secret] : []);
  assert.doesNotMatch(got, /Zq9|Kv7/, `${text}\nbecame\n${got}`);
  assert.equal(got.split("kept").length, text.split("kept").length, `${text}\nbecame\n${got}`);
});
