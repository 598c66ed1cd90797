import assert from "node:assert/strict";
import { test } from "node:test";
import { fuzz } from "../../../testing/fuzzer";
import { below, mixture, property } from "../../../testing/seeded";
import { Failure } from "../../shared/failure";
import { squash } from "../../shared/text";
import { withoutGlyphs } from "../aria/generated";
import { parseSelector, splitFrames } from "./parse";
import { parseCss } from "./parse-css";
import { literal } from "./syntax";

const stepsOf = (selector: string) => parseSelector(selector).steps;

test("each step of a chain has its engine, named or guessed", () => {
  const chain = 'form >> text=a >> "a" >> label=a >> role=link >> xpath=a >> //a >> .. >> data-testid=a >> nth=0';
  assert.equal(
    stepsOf(chain)
      .map(({ engine }) => engine)
      .join(" "),
    "css text text label role xpath xpath xpath attribute nth",
  );
});

test("text is a part when bare, whole when quoted, and a pattern between slashes", () => {
  assert.deepEqual(
    stepsOf(`text=it's in >> text="a >> b" >> text=/^log/i`).map(({ match }) => match),
    [
      { kind: "contains", text: "it's in" },
      { kind: "equals", text: "a >> b" },
      { kind: "pattern", pattern: /^log/i },
    ],
  );
});

test("a role takes a name, a level and states", () => {
  const [{ query }] = stepsOf('role=treeitem[name*="log in"i][level=2][checked=false][expanded]');
  assert.deepEqual(query.name, { operator: "*=", text: "log in", ignoreCase: true });
  assert.deepEqual([query.role, query.level, ...query.states], ["treeitem", 2, ["checked", false], ["expanded", true]]);
});

test(":has-text is taken out of the CSS that the browser matches", () => {
  const [row, button] = stepsOf('tr.due:has-text("Globex") > button')[0].list[0];
  assert.deepEqual([row.native, button.combinator, button.native], ["tr.due", ">", "button"]);
  assert.deepEqual(row.pseudos, [{ name: "has-text", match: { kind: "contains", text: "Globex" } }]);
});

test("the starred step is the result, else the last", () => {
  assert.equal(parseSelector("*css=li >> text=Tea").returned, 0);
  assert.equal(parseSelector("li >> text=Tea").returned, 1);
});

test("a selector that cannot be parsed is refused with the fix", () => {
  for (const [selector, message] of [
    ["", /text=/],
    ["a >>", /both sides/],
    ["nth=0", /before it/],
    ["a >> nth=first", /whole number/],
    ["placeholder=Search", /\[placeholder=/],
    ['t:has-text("a")d', /a space after :has-text/],
    ["role=buton", /ARIA role/],
    ["role=link[href=a]", /name, description/],
  ])
    assert.throws(() => parseSelector(selector), { kind: "invalid_params", message }, selector);
});

const CHARACTERS = [..."\"'\\/()[]>=*,:+~.# a1é😀", ">>", "\\41 "];
const SYNTAX = [
  ...CHARACTERS,
  ...`text= label= role= role=button css= xpath= nth= visible= id= data-testid= [name= [checked [level=2] :has( :not(
      :has-text( :text-is("x") :text-matches( :nth-match( :visible div true -1 /i // \\ffffff \0`.split(/\s+/),
  " >> ",
  " >> internal:control=enter-frame >> ",
];

function refusal(parse) {
  try {
    parse();
    return undefined;
  } catch (error) {
    assert(error instanceof Failure && error.kind === "invalid_params", error);
    return error.message;
  }
}

property("any input parses or is refused", 20000, () => {
  const selector = mixture(SYNTAX, 12, 1);
  for (const message of [refusal(() => parseSelector(selector)), refusal(() => splitFrames(selector))]) {
    assert(message === undefined || (message.length < 400 && !message.includes("\n")), selector);
  }
});

property("quoted text comes back unchanged", 3000, () => {
  const text = squash(mixture(CHARACTERS, 10, 1)) || "x";
  const quoted = literal(text);
  const { steps } = parseSelector(
    `text=${quoted} >> a:text-is(${quoted}) >> role=link[name=${quoted}] >> data-testid=${quoted} >> label=${quoted}`,
  );
  const [own, css, role, testId, label] = steps;
  const read = [own.match.text, css.list[0][0].pseudos[0].match.text, role.query.name.text, testId.value];
  assert.deepEqual([...read, label.match.text], Array(5).fill(text));
});

property("frames split only outside quotes", 3000, () => {
  const parts = Array.from({ length: 1 + below(3) }, () => `p >> text=${literal(mixture(SYNTAX, 6, 1))}`);
  assert.deepEqual(splitFrames(parts.join(" >> internal:control=enter-frame >> ")), parts);
});

property("oversized input is refused", 50, () => {
  const deep = 9 + below(800);
  assert.match(
    refusal(() => parseSelector(`${":is(".repeat(deep)}a${")".repeat(deep)}`)),
    /at most 8 deep/,
  );
  assert.match(
    refusal(() => parseSelector(SYNTAX[below(SYNTAX.length)].repeat(5000))),
    /shorten it/,
  );
});

const SELECTORS = {
  samples: [
    `form >> *text=it's >> "a" >> label=/a+/i >> //a[@b="c"] >> .. >> data-testid='a' >> nth=-1 >> visible=true`,
    'role=treeitem[name*="log in"i][description=/a/][level=2][checked=mixed][include-hidden]',
    'tr.due:has-text("A") > a:not(:visible, [b="c"]) ~ :nth-match(li:has(+ p), 2), :text-matches("a", "i")',
    "iframe >> internal:control=enter-frame >> a:text-is('\\41 ')",
  ],
  words: SYNTAX,
};

const cssString = (text) => `"${text.replace(/["\\>]/g, (mark) => `\\${mark.charCodeAt(0).toString(16)} `)}"`;

function writePseudo({ name, match, list, position }) {
  if (list) return `:${name}(${writeCss(list)}${position ? `, ${BigInt(position)}` : ""})`;
  if (match?.pattern) return `:text-matches(${cssString(match.pattern.source)}, "${match.pattern.flags}")`;
  return match ? `:${match.kind === "equals" ? "text-is" : name}(${cssString(match.text)})` : `:${name}`;
}

const writeCompound = ({ combinator, native, pseudos }) =>
  `${combinator} ${native}${pseudos.map(writePseudo).join("")}`;
const writeCss = (list) => list.map((complex) => complex.map(writeCompound).join(" ")).join(", ");

fuzz("a selector means the same wherever it stands, and its CSS when written out again", SELECTORS, (selector) => {
  const refused = refusal(() => parseSelector(selector));
  if (refused) return assert(refused.length < 1000 && !/[\r\n]/.test(refused), refused);
  const { steps, returned } = parseSelector(selector);
  assert(steps[returned]);
  assert.deepEqual(stepsOf(`main>>\n${selector}`), [...stepsOf("main"), ...steps]);
  assert.deepEqual(splitFrames(selector).map(stepsOf), [steps]);
  // A backslash at the very end escapes nothing yet.
  for (const { list } of steps.filter(({ engine }) => engine === "css"))
    if (!/\\\s*($|[,)]|>>)/.test(selector)) assert.deepEqual(parseCss(writeCss(list)), list);
});

fuzz("no text can leave its quotes", { samples: ['a" >> b', "it's \\"], words: SYNTAX }, (written) => {
  const text = squash(written) || "x";
  const quoted = literal(text);
  const selector = `text=${quoted} >> a:text-is(${quoted}) >> role=link[name=${quoted}] >> id=${quoted}`;
  const [own, css, role, id, ...more] = stepsOf(selector);
  assert.deepEqual([own.match.text, css.list[0][0].pseudos[0].match.text, id.value, ...more], [text, text, text]);
  assert.equal(role.query.name.text, squash(withoutGlyphs(text)));
  assert.equal(splitFrames(selector).length, 1);
});
