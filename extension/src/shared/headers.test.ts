import assert from "node:assert/strict";
import { test } from "node:test";
import { fuzz } from "../../testing/fuzzer";
import { anyCase, mixture, pick, property, some } from "../../testing/seeded";
import { realmOf, refreshOf } from "./headers";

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

const HEADERS = {
  samples: ['Bearer realm="a", Basic realm = "b\\"", Digest x', "5; url='/a b'", ".5", "1,URL=http://["],
  words: ["Basic ", "realm=", ", ", ";", "url=", "0", ".", "//"],
};

fuzz("a realm and a refresh's address come back as they were written", HEADERS, (text) => {
  if (realmOf(text) !== undefined) assert.match(text, /basic|digest|ntlm|negotiate/i);
  const page = "http://shop.test/a/";
  const refresh = refreshOf(text, page);
  if (refresh) assert(refresh.ms >= 0 && URL.canParse(refresh.url));
  if (/[\r\n\u2028\u2029]/.test(text)) return;
  assert.equal(realmOf(`Bearer realm="no", Basic realm="${text.replace(/["\\]/g, "\\$&")}"`), text);
  const url = URL.parse(text, page)?.href;
  if (url && text.trim() && !text.includes('"'))
    assert.deepEqual(refreshOf(`3; url="${text}"`, page), { url, ms: 3000 });
});

property("a refresh gives its wait and its address, however it is written", 500, () => {
  const [seconds, path, mark] = [pick([0, 3, 120]), pick(["next", "a;b", "c?url=d"]), pick(["", "'", '"'])];
  const lead = pick(["", `${anyCase("url")}${pick(["=", " = "])}`]);
  const content = `${pick(["", " "])}${seconds}${pick(["", ".5"])}${pick([";", ", ", " ; "])}${lead}${mark}${path}${mark}`;
  assert.deepEqual(refreshOf(content, "http://a.test/"), { url: `http://a.test/${path}`, ms: 1000 * seconds }, content);
});

test("a refresh with no address loads the page again, and one with no wait is none", () => {
  assert.deepEqual(refreshOf("5", "http://a.test/p", "http://b.test/"), { url: "http://a.test/p", ms: 5000 });
  for (const content of ["", "soon; url=next", "5s"]) assert.equal(refreshOf(content, "http://a.test/"), undefined);
});
