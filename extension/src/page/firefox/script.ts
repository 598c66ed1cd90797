// Runs an agent's script in the page's own world, by the page's own `eval`, and so as far as its content policy allows.
import { AS_JSON, formsOf } from "../../shared/script-forms";
import { elementOf } from "../act/handles";
import { documentToken } from "../token";

declare function exportFunction<T>(work: T, scope: Window): T;

type Ran = { json: string } | { threw: string } | "gone" | "forbidden";
type Finish = (kind: "json" | "threw", text: string) => void;

/** Runs in the page, and hands back only text. */
const RUN = `(async (code, element, finish) => {
  try {
    const value = await (element ? (0, eval)("(element) => eval(" + JSON.stringify(code) + ")")(element) : (0, eval)(code));
    const hasNoForm = typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value));
    const json = Object(value) === value ? (${AS_JSON}).call(value) : hasNoForm ? "" : JSON.stringify(value);
    finish("json", hasNoForm ? value + (typeof value === "bigint" ? "n" : "") : (json ?? "undefined"));
  } catch (error) {
    finish("threw", String(error).split("\\n")[0]);
  }
})`;

// biome-ignore lint/security/noGlobalEval: running the agent's script is this file's job.
const inPage = (code: string): unknown => window.eval(code);

function compiles(code: string): boolean {
  try {
    inPage(`throw 0;${code}`);
  } catch (thrown) {
    return thrown === 0;
  }
  return false;
}

export function runScript(document: string, handle: string | undefined, script: string): Promise<Ran> | Ran {
  if (document !== documentToken) return "gone";
  if (!compiles("")) return "forbidden";
  const { forms, body } = formsOf(script, handle !== undefined);
  const run = inPage(RUN) as (code: string, element: Element | undefined, finish: Finish) => void;
  const element = handle === undefined ? undefined : elementOf(handle);
  return new Promise((resolve) => {
    const finish: Finish = (kind, text) => resolve(kind === "json" ? { json: `${text}` } : { threw: `${text}` });
    run(forms.find(compiles) ?? body, element, exportFunction(finish, window));
  });
}
