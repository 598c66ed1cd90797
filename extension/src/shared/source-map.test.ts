import assert from "node:assert/strict";
import { test } from "node:test";
import { fuzz } from "../../testing/fuzzer";
import { below, mixture, property, some } from "../../testing/seeded";
import { readSourceMap, sourceName } from "./source-map";

function vlq(number) {
  const digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  let text = "";
  let rest = number < 0 ? -2 * number + 1 : 2 * number;
  do {
    text += digits[(rest & 31) + (rest > 31 ? 32 : 0)];
    rest >>= 5;
  } while (rest);
  return text;
}

property("a place maps to the last segment that starts at or before it", 300, () => {
  const sources = ["a.ts", "b.ts", "c.ts"];
  const lines = some(4, () => some(5, () => [1 + below(70_000), below(3), below(3000), below(200)]), 1);
  let last = [0, 0, 0];
  const written = lines.map((segments) =>
    segments.map(([step, ...place]) => {
      const steps = place.map((value, index) => value - last[index]);
      last = place;
      return [step, ...steps].map(vlq).join("");
    }),
  );
  const map = { version: 3, sources, mappings: written.map((segments) => segments.join()).join(";") };
  const offset = { line: below(3), column: below(50) };
  const [plain, inSections] = [map, { sections: [{ offset, map }] }].map((each) => readSourceMap(JSON.stringify(each)));
  for (const [generatedLine, segments] of lines.entries()) {
    let at = 0;
    let before: unknown;
    for (const [step, source, line, column] of segments) {
      at += step;
      const want = { source: sources[source], line, column, code: undefined, ignored: false };
      assert.deepEqual(plain(generatedLine, at), want);
      assert.deepEqual(plain(generatedLine, at - 1), before);
      assert.deepEqual(inSections(generatedLine + offset.line, at + (generatedLine ? 0 : offset.column)), want);
      before = want;
    }
  }
});

property("a broken map never throws", 500, () => {
  const mappings = mixture([..."AACgD,;!é"], 12);
  readSourceMap(JSON.stringify({ sources: ["a", null, 3], sourcesContent: [7], mappings }))(below(2), below(9));
  assert.equal(readSourceMap(mixture(["{", "}", "null", "<html>", '"sections":'], 4))(0, 0), undefined);
});

test("a map gives its root, its code and what it ignores", () => {
  const map = { sourceRoot: "lib", sources: ["a.ts"], sourcesContent: ["one\r\ntwo"], ignoreList: [0] };
  const lookUp = readSourceMap(`)]}'\n${JSON.stringify({ ...map, mappings: "AACA,E" })}`);
  assert.deepEqual(lookUp(0, 1), { source: "lib/a.ts", line: 1, column: 0, code: "two", ignored: true });
  assert.equal(lookUp(0, 2), undefined);
});

test("a source has the name that its author knows", () => {
  const base = "http://app.test/assets/index.js.map";
  assert.equal(sourceName("../../src/my api.ts", base), "src/my api.ts");
  assert.equal(sourceName("webpack://shop/./src/cart.js", base), "src/cart.js");
  assert.equal(sourceName("file:///home/ada/cart.js", base), "/home/ada/cart.js");
  assert.equal(sourceName("https://cdn.test/lib.js", base), "https://cdn.test/lib.js");
});

/** The segments of each line as ECMA-426 reads them, if all are valid: a column, and perhaps a place. */
function segmentsOf(mappings) {
  const numbers = new Map(Array.from({ length: 201 }, (_, n) => [vlq(n - 100), n - 100]));
  const place = [0, 0, 0];
  const lines = mappings.split(";").map((line) => {
    let column = 0;
    return (line ? line.split(",") : []).map((segment) => {
      const [step, ...steps] = (segment.match(/[g-z0-9+/]*[A-Za-f]|./gs) ?? []).map((each) => numbers.get(each));
      column += [0, 3, 4].includes(steps.length) && !steps.includes(undefined) ? step : Number.NaN;
      return [column, ...steps.slice(0, 3).map((each, index) => (place[index] += each))];
    });
  });
  return lines.flat(2).every((number) => number >= 0) ? lines : undefined;
}

const MAPPINGS = {
  samples: ["AAAA,EACA;;CCAC,E,GADAA", "KAAA,HACA,CACA"],
  words: ",AAAA ,CAAC ,DACA ,E ; , gB D".split(" "),
};

fuzz("a place maps to the nearest segment before it, in whatever order they are written", MAPPINGS, (mappings) => {
  const sources = ["a.ts", "b.ts"];
  const lookUp = readSourceMap(JSON.stringify({ sources, mappings }));
  for (const [line, segments] of (segmentsOf(mappings) ?? []).slice(0, 4).entries())
    for (let column = 0; column < 8; column++) {
      const [, source, ...place] = segments.toSorted(([a], [b]) => a - b).findLast(([at]) => at <= column) ?? [];
      const found = lookUp(line, column);
      assert.deepEqual(
        found && [found.source, found.line, found.column],
        sources[source] && [sources[source], ...place],
      );
    }
});

const MAPS = {
  samples: [
    '{"sourceRoot":"r/","sources":["a"],"sourcesContent":["x\\ny"],"ignoreList":[0],"mappings":"AAAA,CACC"}',
    `)]}'\n{"sections":[{"offset":{"line":0,"column":1},"map":{"sources":["%"],"mappings":"AAAA"}}]}`,
    '{"sources":["a"],"mappings":"AADD"}',
  ],
  words: 'null 1 -1 [] {} "" "a", D ; ,AADA ggggggggB "sourceRoot":1, "sections":[], "sourcesContent":[1],'.split(" "),
};

fuzz("a map gives a real place or none", MAPS, (text) => {
  const lookUp = readSourceMap(text);
  for (const found of [lookUp(0, 0), lookUp(0, 1), lookUp(0, 9), lookUp(1, 0)].filter(Boolean)) {
    assert(found.line >= 0 && found.column >= 0 && !/[\r\n]/.test(found.code ?? ""));
    assert.equal(typeof sourceName(found.source, "http://app.test/a.map"), "string");
  }
});
