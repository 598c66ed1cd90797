// Reads HTTP headers.

/** `name` is in lower case. A header that is absent is empty. */
export const headerOf = (headers: Record<string, string>, name: string): string =>
  Object.entries(headers).find(([each]) => each.toLowerCase() === name)?.[1] ?? "";

/** A scheme, or a parameter with its value. */
const PART = /([^\s,="]+)(?:[ \t]*=[ \t]*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*)))?/g;
/** The schemes for which the browser asks the user, from the one it likes best. */
const ASKED = ["negotiate", "ntlm", "digest", "basic"];

/** The realm, perhaps empty, of a WWW-Authenticate header; nothing if the browser would not ask for a password. */
export function realmOf(header: string): string | undefined {
  const realms = new Map<string, string>();
  let scheme = "";
  for (const [, word = "", quoted, bare] of header.matchAll(PART)) {
    const [name, value] = [word.toLowerCase(), quoted?.replace(/\\(.)/g, "$1") ?? bare];
    if (value === undefined) scheme = name;
    if (!realms.get(scheme)) realms.set(scheme, (name === "realm" && value) || "");
  }
  const offered = ASKED.flatMap((each) => realms.get(each) ?? []);
  return offered.find(Boolean) ?? offered[0];
}

/** What a Refresh header or its `meta` orders, if it is valid. With no address of its own, it loads the `page` again. */
export function refreshOf(content: string, page: string, base = page): { url: string; ms: number } | undefined {
  const [, seconds, rest = ""] = /^\s*(\d+|(?=\.))[\d.]*(?:[\s;,]+(.*))?$/s.exec(content) ?? [];
  const written = rest.replace(/^url\s*=\s*/i, "").replace(/^(["'])(.*?)(\1.*)?$/s, "$2");
  const url = written.trim() ? URL.parse(written, base)?.href : page;
  return seconds === undefined || url === undefined ? undefined : { url, ms: 1000 * Number(seconds) };
}
