// Fetches what leads from a place in one of the page's scripts to its source.
import { OWN_REQUEST } from "../../shared/marks";

const MOST_CHARS = 30 << 20;
const COMMENT = /^\/\/[#@] sourceMappingURL=(\S+)\s*$/gm;

/** Only what the page has loaded as a script is asked for again: a stack can name any address, such as a form's. */
export async function sourceMapAddress(script: string): Promise<string | undefined> {
  const loaded = performance.getEntriesByName(script, "resource") as PerformanceResourceTiming[];
  const isScript =
    loaded.some(({ initiatorType }) => initiatorType === "script") || /\.[cm]?[jt]sx?(\?|$)/.test(script);
  if (!isScript) return undefined;
  const response = await fetch(script + OWN_REQUEST, { cache: "force-cache" });
  return response.headers.get("SourceMap") ?? [...(await response.text()).matchAll(COMMENT)].at(-1)?.[1];
}

export const sourceMapText = async (map: string): Promise<string> =>
  (await (await fetch(map + OWN_REQUEST)).text()).slice(0, MOST_CHARS);
