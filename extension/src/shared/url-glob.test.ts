import assert from "node:assert/strict";
import { test } from "node:test";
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
