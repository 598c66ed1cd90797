import assert from "node:assert/strict";
import { test } from "node:test";
import { areStates, isConsumer, isPager, isStepper, serialsIn, steady, turnsToAnother } from "./wording";

test("a count or a sum does not make another row", () => {
  for (const [one, other] of [
    ["Ada 1 like", "Ada 3 likes"],
    ["Inbox (3)", "Inbox (12)"],
    ["Total £5.00", "Total £12.50"],
    ["Qty 1", "Qty 2"],
    ["Delete 2 items", "Delete 3 items"],
  ])
    assert.equal(steady(one), steady(other));
});

test("a number that names something does", () => {
  for (const [one, other] of [
    ["Invoice 1001 Acme", "Invoice 1002 Acme"],
    ["Order 7", "Order 8"],
    ["#7", "#8"],
    ["5 March", "6 March"],
    ["Due 2031-01-01", "Due 2031-01-02"],
    ["Book 9:00", "Book 9:30"],
  ])
    assert.notEqual(steady(one), steady(other));
  assert.deepEqual(serialsIn("Invoice 1002 for £30"), ["1002"]);
});

test("pagers, steppers and verbs that do away with an item are known by their words", () => {
  const labels = ["Prev", "›", "Next page", "+", "Decrease quantity", "Delete", "×", "Preview", "Closet", "Save"];
  assert.deepEqual(labels.filter(isPager), ["Prev", "›", "Next page"]);
  assert.deepEqual(labels.filter(isStepper), ["+", "Decrease quantity"]);
  assert.deepEqual(labels.filter(isConsumer), ["Delete", "×"]);
});

test("the states of one switch are one control", () => {
  for (const [one, other] of [
    ["Follow Ada", "Unfollow Ada"],
    ["Play", "Pause"],
    ["Show more", "Show less"],
    ["Like", "Liked"],
  ])
    assert(areStates(one, other) && !turnsToAnother(one, other), `${one} to ${other}`);
  assert(!areStates("Follow Ada", "Unfollow Grace"));
  assert(!areStates("", ""));
});

test("a label that names another item, or a Next that became something else, is another control", () => {
  for (const [one, other] of [
    ["Delete Acme", "Delete Globex"],
    ["Pay invoice 1001", "Pay invoice 1002"],
    ["Next", "Place order"],
  ])
    assert(turnsToAnother(one, other), `${one} to ${other}`);
  assert(!turnsToAnother("Sort: name", "Sort: date"));
});
