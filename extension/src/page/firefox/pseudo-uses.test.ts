import assert from "node:assert/strict";
import { test } from "node:test";
import { fuzz } from "../../../testing/fuzzer";
import { usesIn, withAlternatives } from "./pseudo-uses";

const keysIn = (selector) => usesIn(selector).map(({ key, ofHost }) => (ofHost ? `host ${key}` : key));

const KEYS = {
  "nav > a:hover, #q:focus, .a.b:focus-within": ["a:hover", "#q:focus", ".b:focus-within"],
  "[href]:hover:focus :not(:hover)": [":hover", ":focus", ":hover"],
  "a:focus-visible, a:hovered, a::hover, a:hoveré": [],
  ".md\\:hover\\:x:hover": [".md\\:hover\\:x:hover"],
  ".\\32 xl:hover": [".\\32 xl:hover"],
  ".é\\.b:hover": [".é\\.b:hover"],
  ".a\\\\:hover": [".a\\\\:hover"],
  '[title="a:hover \\" b:focus"]': [],
  "foreignObject:hover": [":hover"],
  ":host(:not(.a):hover) b:hover": ["host :hover", "b:hover"],
};

test("a use is known by the name just before it", () => {
  for (const [selector, keys] of Object.entries(KEYS)) assert.deepEqual(keysIn(selector), keys, selector);
});

test("only the uses that have an alternative are rewritten", () => {
  const rewritten = withAlternatives("a:hover > b:focus", ({ key }) => (key === "b:focus" ? "*" : undefined));
  assert.equal(rewritten, "a:hover > b:is(:focus,*)");
});

const SELECTORS = {
  samples: Object.keys(KEYS),
  words: [...':hover :focus -within :host( :not( ) [a=" "] \\ \\32 . # a , > :: &'.split(" "), " "],
};

fuzz("rewriting adds the alternatives and changes nothing else", SELECTORS, (selector) => {
  if (selector.includes("@")) return;
  const rewritten = withAlternatives(selector, () => "@");
  assert.equal(rewritten.replace(/:is\((:[a-z-]+),@\)/g, "$1"), selector);
  assert.equal(rewritten.split("@").length - 1, usesIn(selector).length);
  const kindsIn = (text) => usesIn(text).map(({ pseudo, ofHost }) => [pseudo, ofHost]);
  assert.deepEqual(kindsIn(rewritten), kindsIn(selector));
});

/** What `CSS.escape` gives, but for a hyphen at the start. */
const escaped = (name) =>
  name.replace(/^\d|[^\w\u0080-\uffff-]/g, (unit) =>
    /[^ -~]|\d/.test(unit) ? `\\${unit.charCodeAt(0).toString(16)} ` : `\\${unit}`,
  );

fuzz("no name or string is taken for syntax", SELECTORS, (text) => {
  if (!text) return;
  const [name, string] = [escaped(text), `[a="${text.replace(/["\\]/g, "\\$&")}"]`];
  assert.deepEqual(keysIn(`:host(${string}.${name}:hover) #${name}:focus ${string}:hover .${name}`), [
    `host .${name}:hover`,
    `#${name}:focus`,
    ":hover",
  ]);
});
