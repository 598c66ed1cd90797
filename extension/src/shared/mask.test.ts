import assert from "node:assert/strict";
import { test } from "node:test";
import vectors from "../../../protocol/testdata/masking.json";
import { fuzz } from "../../testing/fuzzer";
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

const PASSWORDS = {
  samples: ["hunter 22", "\ufffd", "a%41+b&amp;", 'é"\\😀'],
  words: "% %41 + & &amp; &#x110000; &#65; \\u0041 \\n = : password= token: { [ ( $ ^ -".split(" "),
};

fuzz("a password is hidden however it is escaped", PASSWORDS, (text) => {
  const masker = new Masker();
  assert.equal(typeof masker.hide(text, "data"), "string");
  const password = `Zq7${text.toWellFormed().slice(0, 40).toWellFormed()}Zq7`;
  masker.learn(password);
  for (const written of [password, encodeURIComponent(password), JSON.stringify(password)])
    assert.doesNotMatch(masker.hide(`before ${written} after`), /Zq7/, written);
});
