// Finds and rewrites the uses of `:hover` and `:focus` in a selector, as the browser serializes it.

export type PseudoClass = "hover" | "focus" | "focus-within";

export interface Use {
  /** With the class, id or tag just before it, such as `.menu:hover`, which spares most rules from being touched. */
  key: string;
  /** Where the pseudo-class itself starts. */
  at: number;
  pseudo: string;
  /** Whether it stands within `:host()`. */
  ofHost: boolean;
}

/** Strings and escapes are taken whole, since they may hold anything. */
const TOKEN = /"(?:\\.|[^"\\])*"?|(?:[.#]|::?)?(?:\\[\da-f]{1,6} ?|\\.|[\w\u0080-\uffff-])+|./gs;
const PSEUDO = /^:(?:hover|focus|focus-within)$/;
const NAME = /^[.#].|^[a-z][a-z\d-]*$/s;

export function usesIn(selector: string): Use[] {
  const uses: Use[] = [];
  const inHost: boolean[] = [];
  let before = "";
  for (const { 0: token, index: at } of selector.matchAll(TOKEN)) {
    const ofHost = inHost.at(-1) ?? false;
    if (token === "(") inHost.push(ofHost || before === ":host");
    else if (token === ")") inHost.pop();
    else if (PSEUDO.test(token))
      uses.push({ key: NAME.test(before) ? before + token : token, at, pseudo: token, ofHost });
    before = token;
  }
  return uses;
}

/** Has each use match also what the selector that is given for it does. */
export function withAlternatives(selector: string, alternativeTo: (use: Use) => string | undefined): string {
  let result = "";
  let done = 0;
  for (const use of usesIn(selector)) {
    const alternative = alternativeTo(use);
    if (!alternative) continue;
    result += `${selector.slice(done, use.at)}:is(${use.pseudo},${alternative})`;
    done = use.at + use.pseudo.length;
  }
  return result + selector.slice(done);
}
