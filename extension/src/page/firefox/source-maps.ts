// Fetches what leads from a place in one of the page's scripts to its source.
import { OWN_REQUEST } from "../../shared/marks";

const MOST_CHARS = 30 << 20;
const MOST_SCRIPTS = 100;
const COMMENT = /^\/\/[#@] sourceMappingURL=(\S+)\s*$/gm;

const fetchAgain = (url: string) => fetch(url + OWN_REQUEST, { cache: "force-cache" });

function loadedScripts(): string[] {
  const loaded = performance.getEntriesByType("resource") as PerformanceResourceTiming[];
  const modules = loaded.filter(({ initiatorType }) => initiatorType === "script").map(({ name }) => name);
  return [...new Set([...[...document.scripts].map(({ src }) => src), ...modules])].filter(Boolean);
}

/** Evaluated code names itself, beside its map, within a string of the script that evaluates it. */
async function mapOfEvaluated(name: string): Promise<string | undefined> {
  const own = loadedScripts().filter((url) => url.startsWith(`${self.origin}/`));
  const read = async (url: string) => (await fetchAgain(url)).text();
  const fetched = await Promise.all(own.slice(0, MOST_SCRIPTS).map((url) => read(url).catch(() => "")));
  for (const text of [...[...document.scripts].map((script) => script.text), ...fetched]) {
    const comments = text.split("\\n//# ");
    const index = comments.findIndex((each) => /^sourceURL=([^\\"'`]*)/.exec(each)?.[1] === name);
    // The next comment is of the same code only if nothing comes between.
    const isLast = comments[index] !== `sourceURL=${name}`;
    const map = index > 0 && /^sourceMappingURL=(data:[^\\"'`]*)/.exec(comments[index + (isLast ? -1 : 1)] ?? "");
    if (map) return map[1];
  }
  return undefined;
}

export async function sourceMapAddress(script: string): Promise<string | undefined> {
  if (!script.startsWith("http")) return mapOfEvaluated(script);
  // A stack can name any address, such as that of a page which came of a form.
  if (!loadedScripts().includes(script) && !/\.[cm]?[jt]sx?(\?|$)/.test(script)) return undefined;
  const response = await fetchAgain(script);
  return response.headers.get("SourceMap") ?? [...(await response.text()).matchAll(COMMENT)].at(-1)?.[1];
}

export const sourceMapText = async (map: string): Promise<string> =>
  (await (await fetch(map + OWN_REQUEST)).text()).slice(0, MOST_CHARS);
