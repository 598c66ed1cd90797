// Writes an object that a page logs, like JSON. Chromium's driver sends this function's text, so it uses nothing outside it.

/** Calls no getter. `asLogged` are members as they were, which may have changed since. */
export function writeObject(this: object, asLogged: [string, string][]): string {
  const [deepest, mostMembers, longestText] = [3, 50, 2000];
  const earlier = new Map(asLogged);
  const around: object[] = [];
  let room = 10_000;

  function* membersOf(value: object, depth: number): Generator<string> {
    if (value instanceof Map) {
      for (const [key, each] of value) yield `${write(key, deepest)}: ${write(each, depth)}`;
    } else if (value instanceof Set || ArrayBuffer.isView(value)) {
      for (const each of value as Set<unknown>) yield write(each, depth);
    } else {
      const isList = Array.isArray(value);
      for (const key of isList ? value.keys() : Object.keys(value)) {
        const member = Object.getOwnPropertyDescriptor(value, key);
        const text = (depth === 1 && earlier.get(`${key}`)) || (member?.get ? "(getter)" : write(member?.value, depth));
        yield isList ? text : `${JSON.stringify(key)}: ${text}`;
      }
    }
  }

  function write(value: unknown, depth: number): string {
    if (typeof value === "string")
      return JSON.stringify(value.length > longestText ? `${value.slice(0, longestText)}…` : value);
    if (typeof value === "function") return "function";
    if (typeof value !== "object" || value === null) return String(value) + (typeof value === "bigint" ? "n" : "");
    if (value instanceof Date) return write(value.toJSON(), depth);
    if (value instanceof Error || value instanceof RegExp || value instanceof URL) return write(`${value}`, depth);
    if (value instanceof Element) return write(`<${value.localName}${value.id && `#${value.id}`}>`, depth);
    const [open, close] = Array.isArray(value) || value instanceof Set || ArrayBuffer.isView(value) ? "[]" : "{}";
    if (around.slice(0, depth).includes(value)) return "(circular)";
    if (depth >= deepest) return `${open}…${close}`;
    around[depth] = value;
    const members: string[] = [];
    for (const member of membersOf(value, depth + 1)) {
      const fits = members.length < mostMembers && (room > 0 || !members.length);
      members.push(fits ? member : "…");
      if (!fits) break;
      room -= member.length;
    }
    return open + members.join(", ") + close;
  }

  return write(this, 0);
}
