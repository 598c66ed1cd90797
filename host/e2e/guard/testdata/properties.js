// Seeded properties of the site-rule matcher, and of the parsers of key chords and sign-in challenges. Nothing here dials an address.

import assert from "node:assert/strict";
import { Failure } from "../../../../extension/src/shared/failure";
import { realmOf } from "../../../../extension/src/shared/headers";
import { OWN_PAGES, patternFor, siteRefusal } from "../../../../extension/src/shared/sites";
import { parseChord } from "../../../../extension/src/worker/ops/keyboard";

const [property, seed, rounds] = process.argv.slice(2);

// What the browser has and an older Node lacks.
Object.defineProperty(globalThis, "navigator", { value: { userAgent: "Linux" } });
URL.parse ??= (address) => (URL.canParse(address) ? new URL(address) : null);
Set.prototype.intersection ??= function (other) {
  return new Set([...this].filter((member) => other.has(member)));
};
String.prototype.toWellFormed ??= function () {
  return Buffer.from(this).toString();
};

let state = Number(seed);
function below(limit) {
  state = (state * 48271) % 2147483647;
  return state % limit;
}
const pick = (choices) => choices[below(choices.length)];
const some = (most, make) => Array.from({ length: below(most + 1) }, make);
const mixture = (pieces, most) => some(most, () => pick(pieces)).join("");
const anyCase = (text) => [...text].map((letter) => pick([letter.toLowerCase(), letter.toUpperCase()])).join("");

// Few and alike, so that hosts often nearly match.
const LABELS = ["a", "aa", "a-a", "www", "bü"];
const labels = () => [...some(2, () => pick(LABELS)), pick(LABELS), "test"];
const rule = () => ({ wild: below(2) === 1, labels: labels().slice(-1 - below(3)) });
const written = ({ wild, labels }) => (wild ? "*." : "") + anyCase(labels.join("."));
const covers = (rule, host) =>
  (rule.wild || rule.labels.length === host.length) && host.slice(-rule.labels.length).join() === rule.labels.join();

/** An address of the host, with another host in each place that is not the host's. */
function addressOf(host, port = pick(["", ":80", ":8443"])) {
  const decoy = labels().join(".");
  const scheme = pick([
    "http://",
    "https://",
    "HTTPS://",
    "blob:https://",
    "filesystem:http://",
    "view-source:http://",
  ]);
  const user = pick(["", `${decoy}@`, `${decoy}:x@`]);
  return scheme + user + host + port + pick(["", "/", `/${decoy}`, `?@${decoy}`, `#.${decoy}`, `\\@${decoy}`]);
}

function spelled(host) {
  const name = host.join(pick([".", ".", "。"]));
  return pick([name, anyCase(name), new URL(`http://${name}`).host, name.replace("a", "%61")]) + pick(["", "."]);
}

const passes = (rules, address) => siteRefusal({ allow: [], deny: [], own: [], ...rules }, address) === undefined;

const MODIFIERS = [
  [1, ["Alt", "Option"]],
  [2, ["Control", "Ctrl", "Mod", "ControlOrMeta"]],
  [4, ["Meta", "Cmd", "Command"]],
  [8, ["Shift"]],
];
/** A key as written, with the code and key code that a US keyboard gives it. */
const KEYS = [
  ["a", "KeyA", 65],
  ["z", "KeyZ", 90],
  ["7", "Digit7", 55],
  ["=", "Equal", 187],
  ["-", "Minus", 189],
  ["Space", "Space", 32],
  ["Enter", "Enter", 13],
  ["esc", "Escape", 27],
  ["TAB", "Tab", 9],
  ["Down", "ArrowDown", 40],
  ["F12", "F12", 123],
];

const PROPERTIES = {
  RulesMatchByWholeLabelsUnderAnySpelling() {
    const [host, each] = [labels(), rule()];
    const [address, pattern] = [addressOf(spelled(host)), written(each)];
    assert.equal(passes({ deny: [pattern] }, address), !covers(each, host), `deny ${pattern}: ${address}`);
    assert.equal(passes({ allow: [[pattern]] }, address), covers(each, host), `allow ${pattern}: ${address}`);
  },

  AnotherRuleOnlyNarrows() {
    const list = () => some(4, () => pick([written(rule()), written(rule()), "*"]));
    const [service, run] = [1, 2].map(() => ({ allow: some(1, list), deny: some(2, () => written(rule())) }));
    const both = { allow: [...service.allow, ...run.allow], deny: [...service.deny, ...run.deny] };
    const address = addressOf(spelled(labels()));
    assert.equal(passes(both, address), passes(service, address) && passes(run, address), JSON.stringify(both));
  },

  AnyRuleAndAddressIsJudged() {
    const junk = () => mixture([..."*.:/@[]\\%# a1ü\0\ud800", "http://", "blob:", "::1", "xn--", "a.test"], 8);
    const address = pick(["", "http://", "blob:http://"]) + junk();
    assert.doesNotThrow(() => passes({ allow: [[junk()]], deny: [junk()], own: [junk()] }, address), address);
    const isWeb = /^https?:$/.test(URL.parse(address)?.protocol);
    if (isWeb) assert(!passes({ deny: [junk(), "*"] }, address) && !passes({ allow: [[]] }, address), address);
  },

  OwnAddressIsRefusedUnderAnySpelling() {
    const port = 1024 + below(60000);
    const own = [`${pick(["127.0.0.1", "[::1]", "0.0.0.0", "[::]"])}:${port}`];
    const host = pick(
      `127.0.0.1 127.1 127.${below(256)}.0.9 2130706433 0x7f.1 0177.0.0.1 0 0.0.0.0 localhost LocalHost. a.localhost
      [::1] [0:0:0:0:0:0:0:1] [::] [::ffff:127.0.0.1] [::ffff:0.0.0.0] １２７。0。0。1`.split(/\s+/),
    );
    const address = addressOf(host, pick([`:${port}`, `:0${port}`]));
    assert.equal(siteRefusal({ allow: [["*"]], deny: [], own }, address), OWN_PAGES, address);
    assert(passes({ own }, addressOf(host, `:${port + 1}`)), host);
  },

  BlockingASiteCoversIt() {
    const host = pick([spelled(labels()), spelled(labels()), "www.test", "localhost", "192.0.2.1", "[2001:db8::1]"]);
    const deny = [patternFor(`${pick(["http", "https", "blob:https"])}://${host}:8080/a`)];
    assert(!passes({ deny }, addressOf(host)), `${deny}: ${host}`);
    assert(passes({ deny }, "https://other.test/"), `${deny}: ${host}`);
  },

  AChallengeGivesItsOwnRealm() {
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
  },

  AnyChordParsesOrIsRefused() {
    const pieces = [..."+++ \t\naA1é😀\ud800", ..."Shift ctrl Mod Enter Key Digit F1 constructor __proto__".split(" ")];
    const chord = mixture(pieces, pick([3, 6, 60]));
    try {
      const { key, code, keyCode, modifiers, text = key } = parseChord(chord);
      assert(key && typeof code === "string" && Number.isInteger(keyCode) && modifiers >= 0 && modifiers < 16, chord);
      assert(text === key ? /^(.|[A-Z]\w+)$/su.test(key) : key === "Enter", chord);
    } catch (error) {
      assert(error instanceof Failure && error.kind === "invalid_params", error);
      assert(error.message.length < 700 && !/\n|undefined/.test(error.message), error.message);
    }
  },

  ChordsKeepTheirKeyAndModifiers() {
    const held = some(4, () => pick(MODIFIERS));
    const bits = held.reduce((all, [bit]) => all | bit, 0);
    const [name, code, keyCode] = pick(KEYS);
    const chord = [...held.map(([, names]) => anyCase(pick(names))), name].join(pick(["+", " + "]));
    const parsed = parseChord(chord);
    assert.deepEqual([parsed.code, parsed.keyCode], [code, keyCode], chord);
    assert.equal(parsed.modifiers, bits, chord);
    if (bits & 7) assert.equal(parsed.text, undefined, `${chord} is a command, and types nothing`);
    assert.deepEqual(parseChord(chord.replace(/[^+]+$/, "+")), parseChord(chord.replace(/[^+]+$/, "Shift+=")), chord);
  },
};

for (let round = 0; round < Number(rounds); round++) PROPERTIES[property]();
