import assert from "node:assert/strict";
import { test } from "node:test";
import { fuzz } from "../../testing/fuzzer";
import { below, mixture, property } from "../../testing/seeded";
import { urlGlob } from "./url-glob";

const ADDRESS = "http://shop.test:8080/api/orders/caf%C3%A9.json?page=2";

test("each way of writing an address matches it", () => {
  for (const glob of [
    "*",
    "**/api/**",
    "*/api/orders/*",
    "**/api/**/orders/*.json",
    "/api/orders/café.json",
    "/API/*?page=2",
    "orders/*.{png,json}",
    "shop.test:8080/api/*",
    " http://shop.test:8080/api/orders/caf%c3%a9.json#top ",
    "*://*.test:*/*",
  ])
    assert.ok(urlGlob(glob)(ADDRESS), glob);
  assert.ok(urlGlob("http://shop.test")("http://shop.test/"));
});

test("no other address matches", () => {
  for (const glob of [
    "/orders/*",
    "*/api/orders",
    "*?page=3",
    "https://*",
    "hop.test:8080/*",
    "*.{png,jpg}",
    "/api/o.ders/*",
  ])
    assert.ok(!urlGlob(glob)(ADDRESS), glob);
});

test("braces cannot multiply without end", () => assert.throws(() => urlGlob("{a,b}".repeat(30)), /choices/));

property("a glob agrees with the regular expression that it stands for", 2000, () => {
  const path = `/${mixture(["a", "b", "ab", "/"], 6)}`;
  const glob = `/${mixture(["a", "b", "ab", "/a", "*"], 1 + below(5))}`.replaceAll(/\*+/g, "*");
  const expected = new RegExp(`^${glob.replaceAll("*", ".*")}$`).test(path);
  assert.equal(urlGlob(glob)(`http://shop.test${path}`), expected, `${glob} ${path}`);
});

const PATHS = {
  samples: ["api/caf%C3%A9.json?page=2", "a/**/b{c,d}", "a%2Ab", "a%7Bb,c%7D#top", "a?"],
  words: "* ** / /**/ { } , ? # % %2A %2F %C3 %A9 :// .. a A".split(" "),
};

fuzz("an address matches itself, and with no star nothing longer", PATHS, (path) => {
  const url = new URL(`http://shop.test/${path}`);
  if (/[*{]/.test(url.href)) return;
  for (const glob of [url.href, url.pathname, `*${url.pathname}`, `${url.origin}/*`])
    assert(urlGlob(glob)(url.href), glob);
  assert(!urlGlob(url.href)(url.href.replace("shop", "other")));
  for (const at of [1, url.pathname.length >> 1, url.pathname.length - 1]) {
    const longer = `${url.origin}${url.pathname.slice(0, at + 1)}~~~${url.pathname.slice(at + 1)}`;
    assert(!urlGlob(url.pathname)(longer), longer);
  }
});

fuzz("a choice matches what either of its parts does", PATHS, (glob) => {
  const matches = (pattern) => urlGlob(pattern)(ADDRESS);
  try {
    matches(glob);
  } catch (error) {
    return assert.match(error.message, /choices/);
  }
  if (/[{},]|\/\*\*\//.test(glob) || glob !== glob.trim()) return;
  assert.equal(matches(`{${glob},/none}`), matches(glob));
  assert(matches(`{${glob},/api/*}`));
});
