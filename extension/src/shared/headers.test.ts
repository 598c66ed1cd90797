import assert from "node:assert/strict";
import { test } from "node:test";
import { anyCase, mixture, pick, property, some } from "../../testing/seeded";
import { realmOf } from "./headers";

test("only a scheme that asks for a password has a realm", () => {
  assert.equal(realmOf('Basic realm="Staff"'), "Staff");
  assert.equal(realmOf("Negotiate"), "");
  assert.equal(realmOf('Bearer realm="Staff"'), undefined);
});

property("a challenge gives its own realm", 2000, () => {
  const text = () => mixture([...'a é,="\\', "Basic ", "realm="], 8);
  const quoted = (value) => `"${value.replace(/["\\]/g, "\\$&")}"`;
  const others = () => some(2, () => pick([`Bearer realm=${quoted(text())}`, "Token abc==", "Custom"]));
  const realm = text();
  const parameters = [
    ...some(1, () => `nonce=${quoted(text())}`),
    `${anyCase("realm")}${pick(["=", " = "])}${quoted(realm)}`,
  ];
  const asked = `${anyCase(pick(["basic", "digest"]))} ${parameters.join(", ")}`;
  const header = [...others(), asked, ...others()].join(pick([", ", "\n"]));
  assert.equal(realmOf(header), realm, header);
  assert.equal(realmOf(others().join(", ")), undefined);
});
