import assert from "node:assert/strict";
import { test } from "node:test";
import { SiteWatch } from "./site-watch";

test("a denied frame counts until a while after the first look that misses it, however late that is", async (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: 1_000_000 });
  let frames = [{ url: "allowed" }];
  Object.assign(chrome, { webNavigation: { getAllFrames: async () => frames } });
  const watch = new SiteWatch(1, (url) => url === "allowed");
  const clearAfter = (ms: number) => {
    t.mock.timers.tick(ms);
    return watch.isClear();
  };
  assert.equal(await clearAfter(0), true);
  frames = [{ url: "allowed" }, { url: "denied" }];
  assert.equal(await clearAfter(0), false);
  frames = [{ url: "allowed" }];
  assert.deepEqual([await clearAfter(5000), await clearAfter(400), await clearAfter(200)], [false, false, true]);
  watch.notePage("denied");
  assert.deepEqual([await clearAfter(5000), await clearAfter(600)], [false, true]);
});
