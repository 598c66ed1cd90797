// How an agent's script is run in a page, and its result written.

/** Writes a result in the page. The browser's own copy would be `{}` for a date, a rectangle, a map or an element. */
export const AS_JSON = `function () {
  return JSON.stringify(this, (_, value) => {
    if (typeof value === "bigint" || value instanceof Error || value instanceof RegExp) return String(value);
    if (value instanceof Map) return Object.fromEntries(value);
    if (value instanceof Node) return "<" + value.nodeName.toLowerCase() + ">";
    return value !== null && typeof value === "object" && Symbol.iterator in value ? Array.from(value) : value;
  });
}`;

/**
 * The first of `forms` that compiles is run: an expression, which may be a function to call, or statements.
 * Otherwise the script is the `body` of a function.
 */
export function formsOf(script: string, hasElement: boolean): { forms: string[]; body: string } {
  const called = `typeof value === "function" ? value(${hasElement ? "element" : ""}) : value`;
  return {
    forms: [`(async () => (${script.replace(/;\s*$/, "")}\n))().then((value) => ${called})`, `{${script}\n}`],
    body: `(async () => {${script}\n})()`,
  };
}
