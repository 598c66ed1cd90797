import assert from "node:assert/strict";
import { test } from "node:test";
import { editorText, isFormatted } from "./typed-text";

test("a mask may dress the text up", () => {
  for (const [typed, held] of [
    ["5550100123", "(555) 010-0123"],
    ["4242424242424242", "4242 4242 4242 4242"],
    ["17041991", "17/04/1991"],
    ["0930", "09:30"],
    ["ab12cd", "AB1 2CD"],
    ["1234.5", "$1,234.50"],
  ])
    assert(isFormatted(typed, held), `${typed} as ${held}`);
});

test("a field that holds something else is no success", () => {
  for (const [typed, held] of [
    ["5550100123", "(555) 010-012_"],
    ["1234", "12.34"],
    ["12.5", "125"],
    ["-5", "5"],
    ["007", "7"],
    ["10", "100"],
    ["call me", "(___) ___-____"],
    ["now here", "nowhere"],
    ["Ada", ""],
  ])
    assert(!isFormatted(typed, held), `${typed} as ${held}`);
});

test("an editor's text keeps line breaks and indentation, and loses the editor's padding", () => {
  assert.equal(editorText("if x:\r\n\u00a0\u00a0a()\u200b\n\nb\n"), "if x:\n  a()\n\nb");
});
