// The source text of the page's event handlers and scripts, as far as it can be had.

import { cached } from "../../shared/cached";
import { type TrustTest, trustTestsIn } from "../../shared/trust-tests";
import { listenerSources } from "./listeners";
import { fetchCached, ownScripts } from "./resources";
import { asPageSees } from "./stand-ins";

const MOST_MEMBERS = 60;

/** Frameworks put such a handler on an element so that it counts as clickable. */
const EMPTY = /^[^{]*\{\s*(\[native code\]\s*)?\}$/;

/** Getters are the page's code, and are not run. */
function membersOf(object: object): [string, unknown][] {
  return Reflect.ownKeys(object)
    .slice(0, MOST_MEMBERS)
    .map((key) => [String(key).toLowerCase(), Object.getOwnPropertyDescriptor(object, key)?.value]);
}

const isPlain = (value: unknown): value is object =>
  typeof value === "object" && value !== null && !(value instanceof EventTarget);

function functionsIn(value: unknown, depth: number): string[] {
  const own = typeof value === "function" ? [Function.prototype.toString.call(value)] : [];
  if (!depth || !(own.length || isPlain(value))) return own;
  const members = membersOf(value as object).filter(([key]) => key !== "prototype");
  return [...own, ...members.flatMap(([, member]) => functionsIn(member, depth - 1))];
}

/** Libraries that listen once for all keep each element's handlers on it, under the event's name. */
function keptOn(object: object, type: string, depth: number): string[] {
  return membersOf(object).flatMap(([key, value]) => {
    if (key.replace(/^(on|[_$]+)/, "") === type) return functionsIn(value, 2);
    return depth && isPlain(value) ? keptOn(value, type, depth - 1) : [];
  });
}

/** `depth` is how far to look into what libraries keep on the target. */
export function handlersOf(target: EventTarget, type: string, depth: number): string[] {
  const sources: string[] = [];
  try {
    sources.push(...listenerSources(target, type));
    if (depth && target !== window) sources.push(...keptOn(asPageSees(target), type, depth));
  } catch {
    // The page's own proxies and getters may throw.
  }
  return sources.filter((source) => !EMPTY.test(source));
}

const read = new Map<string, Promise<TrustTest[]>>();

async function testsAt(url: string): Promise<TrustTest[]> {
  try {
    return trustTestsIn(await (await fetchCached(url)).text());
  } catch {
    return [];
  }
}

/** The tests in the scripts of the page's own origin. */
export async function trustTestsOfPage(): Promise<TrustTest[]> {
  const scripts = [...document.scripts];
  const fetched = await Promise.all(ownScripts().map((url) => cached(read, url, () => testsAt(url))));
  return [...fetched.flat(), ...scripts.flatMap(({ text }) => trustTestsIn(text))];
}
