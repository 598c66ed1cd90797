import assert from "node:assert/strict";
import { test } from "node:test";
import { fuzz } from "../../testing/fuzzer";
import { isCalledBy, isInListenerFor, testsTrust, trustTestsIn, turnsAwayUntrusted } from "./trust-tests";

const TURNING_AWAY = [
  "() => { if (!navigator.userActivation.isActive) return; pay() }",
  "(e) => { if (!e.isTrusted) return; pay() }",
  "function(t){if(!1===t.x)a();if(!t.nativeEvent.isTrusted||t.button)return;b()}",
  "(e) => { if (e.isTrusted === false) { warn('robot'); return false } pay() }",
  "function onclick(event) {\nif (event.isTrusted) { pay() } else { warn() }\n}",
];
const TESTING = [
  "e=>e.isTrusted&&pay()",
  "({ isTrusted }) => isTrusted ? pay() : warn()",
  "(e) => { const real = e.originalEvent?.isTrusted; real && pay() }",
  "(e) => { if (e.isTrusted) track(); pay() }",
];
const READING = [
  "(e) => log.push([e.type, e.isTrusted])",
  "(e) => { last = e.isTrusted; send({ real: !!e.isTrusted }) }",
  "post('click:' + event.isTrusted)",
  "var fields={timeStamp:now,defaultPrevented:0,isTrusted:0}",
  "(e) => { if (!isTrustedOrigin(e)) return }",
];

for (const source of [...TURNING_AWAY, ...TESTING, ...READING]) {
  assert.equal(testsTrust(source), !READING.includes(source), source);
  assert.equal(turnsAwayUntrusted(source), TURNING_AWAY.includes(source), source);
}

const [helper, listener] = trustTestsIn(
  `const isHuman = (e) => e.isTrusted; ${" ".repeat(400)} pay.addEventListener('click', (e) => { if (!e.isTrusted) return })`,
);
assert.ok(helper && listener);
assert.deepEqual([isCalledBy(helper, "(e) => isHuman(e) && go()"), isCalledBy(helper, "(e) => go(e)")], [true, false]);
assert.deepEqual([isInListenerFor(listener, "click"), isInListenerFor(listener, "keydown")], [true, false]);
assert.equal(isInListenerFor(helper, "click"), false);

const SCRIPTS = {
  samples: [...TURNING_AWAY, ...TESTING, ...READING, `e=>{if(e.isTrusted)a();else${" ".repeat(370)}{`],
  words: [
    ..."isTrusted e.isTrusted userActivation?.isActive if( ) { } ; ! || && === false return else => ?. :0 pay(".split(
      " ",
    ),
    "function pay",
    " ",
  ],
};

fuzz("a test is found by the code near it alone", SCRIPTS, (script) => {
  const apart = ";".repeat(300);
  const found = trustTestsIn(apart + script);
  assert.equal(testsTrust(script), found.length > 0);
  assert(found.length <= (script.match(/isTrusted|userActivation/g)?.length ?? 0));
  assert.deepEqual(trustTestsIn(apart + script + apart + script), [...found, ...found]);
  for (const { within, leadUp } of found) assert(!within || leadUp.includes(within.toLowerCase()), within);
  if (turnsAwayUntrusted(script)) assert(found.length && /\bif\b/.test(script));
  assert(turnsAwayUntrusted(`${script};if(!e.isTrusted)return;${script}`));
  const called = script.split("(").slice(0, -1);
  const callsPay = called.some((text) => /(^|[^\w$])pay$/.test(text.trimEnd()));
  assert.equal(isCalledBy({ within: "pay", leadUp: "" }, script), callsPay);
});

test("a long script takes time in step with its length", () => {
  // Each is a start, a piece that is repeated, and an end.
  for (const [start, piece, end] of [
    ["", "function a(t){return t.b?c(t):!1}var d=e=>{if(e.isTrusted)f()};", ""],
    ["", "if(!e.isTrusted||", ""],
    ["", "if(!e.isTrusted){", ""],
    ["", `${"a".repeat(290)}=!e.isTrusted;`, ""],
    ["!e.isTrusted;'", "a", "'"],
    ["!e.isTrusted;if(!", "a.", ""],
    ["!e.isTrusted;if(", " ", ""],
    ["if(!e.isTrusted", " ", ""],
    ["if(!e.isTrusted)", " ", ""],
    ["e=>{if(e.isTrusted)", " ", "{"],
    ["e=>{if(e.isTrusted)a();else", " ", "{"],
    ["e=>{if(e.isTrusted)a();else b", " ", "{"],
  ]) {
    // It grows by steps, so that a slow pattern fails and does not hang.
    for (let length = 2 ** 9; length <= 2 ** 18; length *= 2) {
      const script = start + piece.repeat(length / piece.length) + end;
      const before = process.cpuUsage();
      trustTestsIn(script);
      turnsAwayUntrusted(script);
      isCalledBy(helper, script);
      assert(process.cpuUsage(before).user < 3e6, `${start}${piece} at ${length}`);
    }
  }
});
