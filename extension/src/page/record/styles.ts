// The text of style sheets as they apply now, with the rules that scripts inserted.

/** For as long as each element lives. */
const parsed = new WeakMap<HTMLStyleElement, { text: string; rules: number }>();

export const rulesOf = (sheet: CSSStyleSheet): string =>
  sheet.disabled ? "" : Array.from(sheet.cssRules, (rule) => rule.cssText).join("\n");

/** Prefers the source, since written-out rules lose shorthands that hold a variable. */
export function styleText(style: HTMLStyleElement): string {
  const { sheet } = style;
  const text = style.textContent ?? "";
  if (!sheet) return text;
  let source = parsed.get(style);
  if (source?.text !== text) {
    const copy = new CSSStyleSheet();
    copy.replaceSync(text);
    source = { text, rules: copy.cssRules.length };
    parsed.set(style, source);
  }
  // A constructed sheet leaves out imports.
  const rules = Array.from(sheet.cssRules).filter((rule) => !(rule instanceof CSSImportRule)).length;
  return rules === source.rules && !sheet.disabled ? text : rulesOf(sheet);
}
