import assert from "node:assert/strict";
import { test } from "node:test";
import { below, pick, property, some } from "../../testing/seeded";
import { isUnderRoot } from "./upload-roots";

test("a root holds what lies below it, by whole segments", () => {
  assert(isUnderRoot("/home/ada/work/a/b.txt", "/home/ada/work"));
  assert(isUnderRoot("/home/ada/work/b.txt", "/home/ada/work/"));
  for (const path of ["/home/ada/work-old/b.txt", "/home/ada/work", "/home/ada/work/../b.txt", "/home/ada/Work/b.txt"])
    assert(!isUnderRoot(path, "/home/ada/work"), path);
});

test("an empty root holds nothing", () => assert(!isUnderRoot("/a/b.txt", "")));

test("only on Windows is a backslash a separator, and case no matter", () => {
  assert(isUnderRoot("c:\\users\\Ada\\b.txt", "C:\\Users\\ada"));
  assert(isUnderRoot("\\\\server\\share\\b.txt", "\\\\server\\share"));
  assert(!isUnderRoot("D:\\Users\\ada\\b.txt", "C:\\Users\\ada"));
  assert(!isUnderRoot("/home/ada/work\\b.txt", "/home/ada/work"));
});

property("a resolved path is under a root when it starts with the root and a slash", 2000, () => {
  const [path, root] = [4, 2].map((most) => `/${some(most, () => pick(["a", "aa", "A", "a.", "a\\a"]), 1).join("/")}`);
  assert.equal(isUnderRoot(path, root + "/".repeat(below(2))), path.startsWith(`${root}/`), `${path} in ${root}`);
});
