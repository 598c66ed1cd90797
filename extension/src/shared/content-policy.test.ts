import assert from "node:assert/strict";
import { test } from "node:test";
import { fuzz } from "../../testing/fuzzer";
import { allowsForm, allowsPopups } from "./content-policy";

const PAGE = "https://shop.test";
const sends = (policy, to = `${PAGE}/pay?a=1`, from = PAGE) => allowsForm([policy].flat(), from, to);

test("with no such directive, all is allowed", () => {
  for (const policies of [[], [""], ["default-src 'none'"], ["img-src sandbox form-action"]])
    assert(allowsPopups(policies) && sends(policies), `${policies}`);
});

test("every policy must allow it", () => {
  assert(sends(["form-action *", "img-src *, form-action 'self'"]));
  assert(!sends(["form-action *", "form-action other.test"]));
  assert(!sends("form-action *, form-action other.test"));
  assert(allowsPopups(["sandbox allow-forms allow-popups", "img-src *"]));
  assert(!allowsPopups(["sandbox allow-popups, sandbox"]));
  assert(!allowsPopups(["sandbox allow-popups-to-escape-sandbox"]));
});

test("the first of a repeated directive counts", () => {
  assert(sends("form-action *; form-action 'none'"));
  assert(!sends("form-action 'none'; form-action *"));
  assert(!allowsPopups(["sandbox; sandbox allow-popups"]));
});

test("letter case and spaces are ASCII's", () => {
  assert(sends(" ;\tFORM-Action \t HTTPS://Shop.Test ;"));
  assert(!sends("\tFORM-ACTION\t'NONE'"));
  assert(allowsPopups(["SANDBOX  Allow-Popups "]));
  assert(!allowsPopups(["sandbox x\u00a0allow-popups"]));
  assert(!sends("form-action \u212a.test", "https://k.test/"));
});

test("'none' admits nothing, and counts only alone", () => {
  assert(!sends("form-action"));
  assert(!sends("form-action 'none'"));
  assert(!sends("form-action 'none'", "https://'none'/"));
  assert(sends("form-action 'none' 'self'"));
});

test("a source admits only its own port and scheme", () => {
  for (const source of ["'self'", "shop.test", PAGE]) {
    assert(sends(`form-action ${source}`, "https://shop.test:443/"), source);
    for (const to of ["https://shop.test:8443/", "http://shop.test/", "https://a.shop.test/"])
      assert(!sends(`form-action ${source}`, to), `${source} ${to}`);
  }
  assert(sends("form-action shop.test:8443", "https://shop.test:8443/"));
  assert(!sends("form-action shop.test:8443"));
  assert(sends("form-action pay.test", "http://pay.test/", "http://shop.test"));
  assert(!sends("form-action 'self'", PAGE, "null"));
});

/** Each policy's directives, parsed in the standard's steps. */
const parsed = (header) =>
  header.split(",").map((policy) => {
    const directives = new Map();
    for (const directive of policy.split(";")) {
      const lower = [...directive].map((letter) => (letter < "\x80" ? letter.toLowerCase() : letter)).join("");
      const [name, ...words] = lower.split(/[ \t\r\n\f]/).filter(Boolean);
      if (!directives.has(name)) directives.set(name, words);
    }
    return directives;
  });

/** For a form of PAGE, the plain sources that admit each address. */
const ADMITTING = {
  "https://shop.test/a": ["*", "https:", "'self'", "shop.test", PAGE],
  "http://shop.test/": ["*", "http:", "http://shop.test"],
  "https://k.test:8443/": ["*", "https:", "k.test:8443", "https://k.test:8443"],
  "https://'none'/": ["*", "https:"],
};

const HEADERS = {
  samples: [
    "sandbox allow-popups; form-action 'self' k.test:8443, img-src *",
    "form-action shop.test",
    "form-action 'none'",
    "form-action\u00a0*; form-action",
    "form-action \u212a.test:8443",
    "SANDBOX x\u00a0allow-popups",
  ],
  words: [..."sandbox allow-popups form-action 'none' ; , \f \v".split(" "), " ", ...Object.values(ADMITTING).flat()],
};

fuzz("a header allows what each of its policies does", HEADERS, (header) => {
  const each = (name, admitting) =>
    parsed(header).every((policy) => policy.get(name)?.some((word) => admitting.includes(word)) ?? true);
  assert.equal(allowsPopups([header]), each("sandbox", ["allow-popups"]));
  for (const [to, admitting] of Object.entries(ADMITTING)) {
    assert.equal(sends(header, to), each("form-action", admitting), to);
    assert(!sends([header, "form-action 'none'"], to), to);
  }
});
