// The text of style sheets as they apply now, with what scripts have done to their rules.

/** For as long as each element lives. */
const parsed = new WeakMap<HTMLStyleElement, { text: string; rules: string }>();

const written = (rules: Iterable<CSSRule>): string => Array.from(rules, (rule) => rule.cssText).join("\n");

export const rulesOf = (sheet: CSSStyleSheet): string => (sheet.disabled ? "" : written(sheet.cssRules));

/** Prefers the source, since written-out rules lose shorthands that hold a variable. */
export function styleText(style: HTMLStyleElement): string {
  const { sheet } = style;
  const text = style.textContent ?? "";
  if (!sheet) return text;
  let source = parsed.get(style);
  if (source?.text !== text) {
    const copy = new CSSStyleSheet();
    copy.replaceSync(text);
    source = { text, rules: rulesOf(copy) };
    parsed.set(style, source);
  }
  // A constructed sheet leaves out imports.
  const rules = written(Array.from(sheet.cssRules).filter((rule) => !(rule instanceof CSSImportRule)));
  return rules === source.rules && !sheet.disabled ? text : rulesOf(sheet);
}

/** The sheet and all that it imports, as far as the page may read them, and so change them. */
export function* readableSheets(sheet: CSSStyleSheet | null): Generator<CSSStyleSheet> {
  if (!sheet) return;
  let rules: CSSRuleList;
  try {
    rules = sheet.cssRules;
  } catch {
    return;
  }
  yield sheet;
  for (const rule of rules) if (rule instanceof CSSImportRule) yield* readableSheets(rule.styleSheet);
}
