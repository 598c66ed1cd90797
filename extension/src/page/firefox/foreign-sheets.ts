// A style sheet from another origin is closed to scripts. Where its server lets the page read it, a copy of its hover
// rules is laid over it.

import { cached } from "../../shared/cached";
import { sleep } from "../../shared/sleep";
import { onStandDown } from "../stand-down";
import { fetchUnlogged } from "./resources";
import { asPageSees } from "./stand-ins";

const FETCH_MS = 2000;
/** No later rule can undo what such a one does. */
const WHILE_NOT_HOVERED = /:not\([^)]*:hover/;

/** By address: the copy, and whether it does all that the sheet would. */
const copies = new Map<string, Promise<{ copy?: CSSStyleSheet; whole: boolean }>>();

function closedAmong(sheet: CSSStyleSheet | null): CSSStyleSheet[] {
  if (!sheet || sheet.disabled) return [];
  try {
    const found: CSSStyleSheet[] = [];
    // Imports come before all rules that have a block.
    for (const rule of sheet.cssRules) {
      if (rule instanceof CSSImportRule) found.push(...closedAmong(rule.styleSheet));
      else if (rule instanceof CSSStyleRule) break;
    }
    return found;
  } catch {
    return [sheet];
  }
}

/** Returns whether all of them could be kept. */
function keepHoverRules(holder: CSSStyleSheet | CSSGroupingRule): boolean {
  let whole = true;
  for (const [index, rule] of [...[...holder.cssRules].entries()].reverse()) {
    const selector = rule instanceof CSSStyleRule ? rule.selectorText : "";
    const negated = WHILE_NOT_HOVERED.test(selector);
    whole &&= !(negated && /display|visibility|opacity/.test(rule.cssText));
    if (negated || !rule.cssText.includes(":hover")) holder.deleteRule(index);
    else if (!selector.includes(":hover") && rule instanceof CSSGroupingRule) {
      if (rule instanceof CSSStyleRule) rule.style.cssText = "";
      whole = keepHoverRules(rule) && whole;
    }
  }
  return whole;
}

async function copyOf({ href, media }: CSSStyleSheet) {
  try {
    const response = await fetchUnlogged(`${href}`, { cache: "force-cache", credentials: "omit" });
    if (!response.ok) return { whole: false };
    const text = await response.text();
    const copy = new CSSStyleSheet({ media: media.mediaText, baseURL: response.url });
    copy.replaceSync(text.replace(/@import[^;]*;/g, ""));
    const whole = keepHoverRules(copy);
    asPageSees(document).adoptedStyleSheets.unshift(copy);
    return { copy, whole };
  } catch {
    return { whole: false };
  }
}

/** Returns whether every sheet's hover rules can now be made to apply. */
export async function copyForeignSheets(): Promise<boolean> {
  const closed = [...document.styleSheets].flatMap(closedAmong);
  if (!closed.length) return true;
  onStandDown(removeCopies);
  const made = Promise.all(closed.map((sheet) => cached(copies, sheet.href ?? "", () => copyOf(sheet))));
  return ((await Promise.race([made, sleep(FETCH_MS)])) ?? [{ whole: false }]).every(({ whole }) => whole);
}

function removeCopies(): void {
  for (const made of copies.values())
    void made.then(({ copy }) => {
      const sheets = asPageSees(document).adoptedStyleSheets;
      const index = copy ? sheets.indexOf(copy) : -1;
      if (index >= 0) sheets.splice(index, 1);
    });
  copies.clear();
}
