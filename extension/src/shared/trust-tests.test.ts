import assert from "node:assert/strict";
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
