// The source is the host's. Its test is here because every script beside it goes into the binary.
import assert from "node:assert/strict";
import { test } from "node:test";
import { decode, encode, isPlain } from "../../../host/internal/sitedata/script/values";
import { fuzz } from "../../testing/fuzzer";

Uint8Array.prototype.toBase64 ??= function () {
  return Buffer.from(this).toString("base64");
};
Uint8Array.fromBase64 ??= (text) => Uint8Array.from(atob(text), (unit) => unit.charCodeAt(0));

async function saved(value) {
  const unread = { chars: 0, later: [] };
  const encoded = encode(value, unread);
  for (const read of unread.later) await read();
  return JSON.stringify(encoded);
}

/** Each character pushes a value, or gathers the last ones, so that any text gives a value. */
function valueFrom(program) {
  const stack = [];
  for (const [at, step] of program.split("").entries()) {
    const text = program.slice(at + 1, at + 10);
    const bytes = () => new TextEncoder().encode(program.padEnd(at + 24).slice(at, at + 24)).buffer;
    const make = {
      a: () => stack.splice(-3),
      s: () => new Set(stack.splice(-2)),
      m: () => new Map([[stack.pop(), stack.pop()]]),
      o: () =>
        Object.fromEntries([
          ["ref", stack.pop()],
          [text, stack.pop()],
        ]),
      "=": () => stack.at(-1),
      "@": () => {
        const ring = [stack.pop()];
        ring.push(ring);
        return ring;
      },
      c: () => [undefined, null, Number.NaN, 1 / 0, -1 / 0, -0, 0, false, ""][at % 9],
      n: () => BigInt(at - 3) ** 21n,
      d: () => new Date((at - 9) * 1e13),
      r: () => new RegExp(text.replace(/\W/g, "."), "gi"),
      b: bytes,
      t: () => new [Uint8Array, Int16Array, BigInt64Array, DataView][at % 4](bytes(), 8, 2),
    }[step];
    stack.push(make ? make() : at % 2 ? text : at / 8);
  }
  return stack;
}

const PROGRAMS = {
  samples: ["ccccccccca", "12o__proto__", "xa=m@s", "ndrb", "tttt", "12a3a"],
  words: [..."asmo=@cndrbt"],
};

fuzz("a value comes back as it was", PROGRAMS, async (program) => {
  // Comparing what is shared many times over takes exponential time.
  const value = valueFrom(program.slice(0, 40));
  if (isPlain(value)) assert.deepEqual(JSON.parse(JSON.stringify(value)), value);
  const text = await saved(value);
  const back = await decode(JSON.parse(text));
  assert.equal(await saved(back), text);
  // Node misjudges some values that hold themselves.
  if (!program.includes("@")) assert.deepEqual(back, value);
});

const REFUSED = ['{"v":"constructor"}', '{"ta":{"b":"","k":"constructor"}}', '{"ref":1}', '["x","k",1]', "{}"];

test("what no version writes is refused", async () => {
  for (const text of REFUSED) await assert.rejects(decode(JSON.parse(text)), TypeError, text);
});

const FILES = {
  samples: [
    ...REFUSED,
    '["o","a",["s",{"ref":1},{"v":"-0"}],"b",["m",{"bi":"1"},{"d":null}]]',
    '{"id":1,"o":[{"k":"__proto__","v":{"id":2,"a":[{"ref":1}]}}]}',
    '["a",{"r":{"p":"a","f":"g"}},{"ab":{"b":"AA=="}},{"ta":{"b":"AAA=","k":"i16"}}]',
    '{"e":{"n":"TypeError","m":"no","s":"at"}}',
    '{"blob":{"b":"AA==","type":"a/b","name":"c","lastModified":1}}',
    '{"key":{"jwk":{"kty":"oct","k":"AAAAAAAAAAAAAAAAAAAAAA"},"algorithm":{"name":"AES-GCM"},"usages":["encrypt"]}}',
  ],
  words: '"a", "o", "s", "m", null, 1, [], {}, {"ref":2}, {"v":"NaN"}, "id":1, "v": "k": toString'.split(" "),
};

fuzz("any JSON gives an Error, or a value that can be saved again", FILES, async (text) => {
  let value: unknown;
  try {
    value = await decode(JSON.parse(text));
  } catch (error) {
    return assert(error instanceof Error);
  }
  const again = await saved(value);
  assert.equal(await saved(await decode(JSON.parse(again))), again);
});
