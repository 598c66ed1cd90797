// The tools that a page offers through WebMCP.
import { Failure } from "../shared/failure";
import { nearest } from "../shared/nearest";
import { clip, quote, squash } from "../shared/text";

interface Schema {
  type?: string | string[];
  enum?: unknown[];
  required?: string[];
  properties?: Record<string, Schema>;
}

interface PageTool {
  name: string;
  description?: string;
  inputSchema?: Schema | string;
}

interface ModelContext {
  getTools(): Promise<PageTool[]>;
  executeTool(tool: PageTool, input: unknown, options: { signal: AbortSignal }): Promise<unknown>;
}

const MOST_TOOLS = 30;
const modelContext = (): ModelContext | undefined => (document as { modelContext?: ModelContext }).modelContext;
const offered = async (): Promise<PageTool[]> =>
  (await modelContext()
    ?.getTools()
    .catch(() => [])) ?? [];
const word = (text: string): string => (/^[\w.-]{1,64}$/.test(text) ? text : quote(clip(text, 64)));

function schemaOf({ inputSchema }: PageTool): Schema {
  try {
    return (typeof inputSchema === "string" ? JSON.parse(inputSchema) : inputSchema) ?? {};
  } catch {
    return {};
  }
}

function signatureOf(tool: PageTool): string {
  const { properties, required } = schemaOf(tool);
  const args = Object.entries(properties ?? {}).map(([name, schema]) => {
    const choices = Array.isArray(schema?.enum) && schema.enum.slice(0, 8).map((each) => quote(clip(String(each), 30)));
    const type = (choices || [schema?.type ?? "any"].flat().map((each) => word(String(each)))).join("|");
    return `${word(name)}${Array.isArray(required) && required.includes(name) ? "*" : ""}: ${type}`;
  });
  return `${word(tool.name)}(${args.join(", ")})`;
}

export async function toolLines(): Promise<string[]> {
  return (await offered())
    .slice(0, MOST_TOOLS)
    .map((tool) => `${signatureOf(tool)} ${quote(clip(squash(tool.description ?? ""), 200))}`);
}

function hasType(value: unknown, type: string): boolean {
  if (type === "integer") return Number.isInteger(value);
  return type === (value === null ? "null" : Array.isArray(value) ? "array" : typeof value);
}

/** The browser passes any input on unchecked. */
function problemWith(input: Record<string, unknown>, { properties, required }: Schema): string | undefined {
  const absent = Array.isArray(required) ? required.find((name) => input[name] === undefined) : undefined;
  if (absent !== undefined) return `needs ${word(absent)}`;
  for (const [name, value] of Object.entries(input)) {
    const schema = properties?.[name];
    if (properties && !schema) return `does not take ${word(name)}`;
    const typed = !schema?.type || [schema.type].flat().some((type) => hasType(value, type));
    if (!typed || (Array.isArray(schema?.enum) && typeof value !== "object" && !schema.enum.includes(value)))
      return `got a wrong ${word(name)}`;
  }
  return undefined;
}

/** Returns the tool's answer, or undefined if it is a form that now waits to be submitted. */
export async function callTool(
  name: string,
  input: Record<string, unknown>,
  limitMs: number,
): Promise<string | undefined> {
  const tools = await offered();
  const tool = tools.find((each) => each.name === name);
  if (!tool) {
    const names = tools.map((each) => each.name);
    const near = nearest(name, names, 5).map(word).join(", ");
    throw new Failure(
      "not_found",
      `the page offers no tool ${quote(name)}; ${near ? `it has ${near}` : "use its controls"}`,
    );
  }
  const problem = problemWith(input, schemaOf(tool));
  if (problem) throw new Failure("value_refused", `the tool ${problem}; call it as ${signatureOf(tool)}`);
  const form = [...document.forms].find((each) => each.getAttribute("toolname") === name);
  const waitsForUser = form !== undefined && !form.hasAttribute("toolautosubmit");
  const signal = AbortSignal.timeout(waitsForUser ? 150 : limitMs);
  try {
    const answer = await modelContext()?.executeTool(
      tool,
      typeof tool.inputSchema === "string" ? JSON.stringify(input) : input,
      { signal },
    );
    return typeof answer === "string" ? answer : JSON.stringify(answer ?? null);
  } catch (error) {
    if (signal.aborted && waitsForUser) return undefined;
    if (signal.aborted)
      throw new Failure(
        "timeout",
        `the tool gave no answer in ${limitMs} ms, and may still act; look at the page before trying again`,
      );
    throw new Failure(
      "script_error",
      `the tool failed: ${quote(clip(String((error as Error)?.message ?? error), 300))}; check its input, or use the page's controls`,
    );
  }
}
