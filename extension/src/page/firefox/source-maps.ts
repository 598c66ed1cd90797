// Fetches what leads from a place in one of the page's scripts to its source.
import { fetchUnlogged, loadedScripts, ownScripts } from "./resources";

const MOST_CHARS = 30 << 20;
const COMMENT = /^\/\/[#@] sourceMappingURL=(\S+)\s*$/gm;

const fetchAgain = (url: string) => fetchUnlogged(url, { cache: "force-cache" });

/** Evaluated code names itself, beside its map, within a string of the script that evaluates it. */
async function mapOfEvaluated(name: string): Promise<string | undefined> {
  const read = async (url: string) => (await fetchAgain(url)).text();
  const fetched = await Promise.all(ownScripts().map((url) => read(url).catch(() => "")));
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
  (await (await fetchUnlogged(map)).text()).slice(0, MOST_CHARS);
