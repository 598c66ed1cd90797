import assert from "node:assert/strict";
import { test } from "node:test";
import { fuzz } from "../../testing/fuzzer";
import { formatted } from "./console-format";

test("format codes take the arguments in turn", () => {
  const line = (...values) => formatted(values, true).join("");
  assert.equal(line("%c%s has %d%%", "color: red", "Ada", "3", "left"), "Ada has 3% left");
  assert.equal(line("%s and %s", "%s"), "%s and %s");
  assert.equal(line("100%% %c"), "100%% %c");
  assert.equal(line("\u001b[31mred\u001b[0m", ""), "red ");
  assert.equal(formatted(["Error: 5%d", "x"], false).join(""), "Error: 5%d x");
});

/** The same, a character at a time. */
function model(format, values) {
  const rest = [...values];
  let line = "";
  for (let at = 0; at < format.length; at++) {
    const code = values.length && format[at] === "%" ? format[at + 1] : undefined;
    if (!code || !"%sdifoOc".includes(code)) {
      line += format[at];
      continue;
    }
    at++;
    if (code === "%") line += "%";
    else if (!rest.length) line += `%${code}`;
    else if (code === "c") rest.shift();
    else line += rest.shift();
  }
  return [line, ...rest].join(" ");
}

const CALLS = {
  samples: ["%c%s has %d%%|color: red|Ada|3|left", "%s and %s|%s", "100%% %c", "%%%o%|", "%O%x%i%f||a"],
  words: "% %% %s %d %i %f %o %O %c | m $&".split(" "),
};

fuzz("a line agrees with the model, and objects stay whole and in order", CALLS, (call) => {
  const [format, ...values] = call.split("|");
  const line = (hasFormat, ...parts) => formatted(parts, hasFormat).join("");
  if (call.includes("\u001b")) return;
  assert.equal(line(true, format, ...values), model(format, values));
  assert.equal(line(false, format, ...values), [format, ...values].join(" "));
  const coloured = [format, ...values].map((text) => `\u001b[1;31m${text}\u001b[m`);
  assert.equal(line(true, ...coloured), model(format, values));
  const objects = values.map((value, index) => ({ value, index }));
  const kept = formatted([format.replaceAll("c", "o"), ...objects], true).filter((part) => typeof part !== "string");
  assert.deepEqual(kept, objects);
});
