import assert from "node:assert/strict";
import { test } from "node:test";
import { anyCase, below, mixture, pick, property, some } from "../../testing/seeded";
import { OWN_PAGES, patternFor, siteRefusal } from "./sites";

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

test("with no rules every site is allowed", () => assert(passes({}, "https://shop.example/")));

test("a host is that host alone, and a star takes in all below it", () => {
  const hosts = ["example.com", "www.example.com", "notexample.com", "example.com.test"];
  const denied = (pattern) => hosts.filter((host) => !passes({ deny: [pattern] }, `https://${host}/`));
  assert.deepEqual(denied("example.com"), ["example.com"]);
  assert.deepEqual(denied("*.example.com"), ["example.com", "www.example.com"]);
});

test("denying wins over allowing, and the refusal names the setting but not the site", () => {
  const refusal = siteRefusal({ allow: [["bank.example"]], deny: ["bank.example"], own: [] }, "https://bank.example/");
  assert.match(refusal, /TABWIRE_DENY_SITES/);
  assert.doesNotMatch(refusal, /bank/);
});

test("a blank page is no site", () => assert(passes({ deny: ["*"] }, "about:blank")));

property("rules match by whole labels under any spelling", 3000, () => {
  const [host, each] = [labels(), rule()];
  const [address, pattern] = [addressOf(spelled(host)), written(each)];
  assert.equal(passes({ deny: [pattern] }, address), !covers(each, host), `deny ${pattern}: ${address}`);
  assert.equal(passes({ allow: [[pattern]] }, address), covers(each, host), `allow ${pattern}: ${address}`);
});

property("another rule only narrows", 2000, () => {
  const list = () => some(4, () => pick([written(rule()), written(rule()), "*"]));
  const [service, run] = [1, 2].map(() => ({ allow: some(1, list), deny: some(2, () => written(rule())) }));
  const both = { allow: [...service.allow, ...run.allow], deny: [...service.deny, ...run.deny] };
  const address = addressOf(spelled(labels()));
  assert.equal(passes(both, address), passes(service, address) && passes(run, address), JSON.stringify(both));
});

property("any rule and address is judged", 5000, () => {
  const junk = () => mixture([..."*.:/@[]\\%# a1ü\0\ud800", "http://", "blob:", "::1", "xn--", "a.test"], 8);
  const address = pick(["", "http://", "blob:http://"]) + junk();
  assert.doesNotThrow(() => passes({ allow: [[junk()]], deny: [junk()], own: [junk()] }, address), address);
  const isWeb = /^https?:$/.test(URL.parse(address)?.protocol);
  if (isWeb) assert(!passes({ deny: [junk(), "*"] }, address) && !passes({ allow: [[]] }, address), address);
});

property("own address is refused under any spelling", 1000, () => {
  const port = 1024 + below(60000);
  const own = [`${pick(["127.0.0.1", "[::1]", "0.0.0.0", "[::]"])}:${port}`];
  const host = pick(
    `127.0.0.1 127.1 127.${below(256)}.0.9 2130706433 0x7f.1 0177.0.0.1 0 0.0.0.0 localhost LocalHost. a.localhost
      [::1] [0:0:0:0:0:0:0:1] [::] [::ffff:127.0.0.1] [::ffff:0.0.0.0] １２７。0。0。1`.split(/\s+/),
  );
  const address = addressOf(host, pick([`:${port}`, `:0${port}`]));
  assert.equal(siteRefusal({ allow: [["*"]], deny: [], own }, address), OWN_PAGES, address);
  assert(passes({ own }, addressOf(host, `:${port + 1}`)), host);
});

property("blocking a site covers it", 2000, () => {
  const host = pick([spelled(labels()), spelled(labels()), "www.test", "localhost", "192.0.2.1", "[2001:db8::1]"]);
  const deny = [patternFor(`${pick(["http", "https", "blob:https"])}://${host}:8080/a`)];
  assert(!passes({ deny }, addressOf(host)), `${deny}: ${host}`);
  assert(passes({ deny }, "https://other.test/"), `${deny}: ${host}`);
});
