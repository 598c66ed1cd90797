import assert from "node:assert/strict";
import { test } from "node:test";
import { Turns } from "./turns";

const tooLate = () => new Error("too late");

test("work runs in order, and no more at once than there is room for", async () => {
  const turns = new Turns(3, 60_000, tooLate);
  const begun: number[] = [];
  let [running, most] = [0, 0];
  const work = async (number: number) => {
    begun.push(number);
    most = Math.max(most, ++running);
    await Promise.resolve();
    running--;
    if (number % 4 === 0) throw new Error("failed");
  };
  const numbers = Array.from({ length: 20 }, (_, number) => number);
  await Promise.allSettled(numbers.map((number) => turns.take(() => work(number))));
  assert.deepEqual([begun, most], [numbers, 3]);
});

test("work whose turn does not come is never begun, and takes no room", async () => {
  const turns = new Turns(1, 1, tooLate);
  let release = () => {};
  const held = turns.take(() => new Promise<void>((resolve) => (release = resolve)));
  await assert.rejects(turns.take(assert.fail), /too late/);
  release();
  await held;
  assert.equal(await turns.take(async () => "done"), "done");
});
