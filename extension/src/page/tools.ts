// The tools that a page offers through WebMCP.

import { Failure } from "../shared/failure";
import { nearest } from "../shared/nearest";
import { clip, quote, squash } from "../shared/text";
import { problemWith, type Schema, signatureOf, word } from "../shared/tool-schema";
import type { Line } from "./act/exchange";
import { isSameOrigin, shadowOf } from "./dom";

interface PageTool {
  name: string;
  description?: string;
  inputSchema?: Schema | string;
  window?: Window;
}

interface ModelContext extends EventTarget {
  getTools(): Promise<PageTool[]>;
  executeTool(tool: PageTool, input: unknown, options: { signal: AbortSignal }): Promise<unknown>;
}

const MOST_TOOLS = 30;
const contextOf = (of: Document): ModelContext | undefined => (of as { modelContext?: ModelContext }).modelContext;
const offered = async (): Promise<PageTool[]> =>
  (await contextOf(document)
    ?.getTools()
    .catch(() => [])) ?? [];

function parsed(json: unknown): unknown {
  try {
    return typeof json === "string" ? JSON.parse(json) : json;
  } catch {
    return undefined;
  }
}

const schemaOf = ({ inputSchema }: PageTool): Schema => parsed(inputSchema) ?? {};

export async function toolLines(): Promise<string[]> {
  return (await offered())
    .slice(0, MOST_TOOLS)
    .map(
      (tool) =>
        `${clip(signatureOf(tool.name, schemaOf(tool)), 700)} ${quote(clip(squash(tool.description ?? ""), 200))}`,
    );
}

function formNamed(name: string, root: Document | ShadowRoot): Element | undefined {
  for (const element of root.querySelectorAll("*")) {
    if (element.localName === "form" && element.getAttribute("toolname") === name) return element;
    const shadow = shadowOf(element);
    const found = shadow && formNamed(name, shadow);
    if (found) return found;
  }
  return undefined;
}

/** Settles once the tool has filled a form that waits to be submitted, and for any other tool never. */
function filled({ name, window: frame = window }: PageTool, signal: AbortSignal): Promise<undefined> {
  return new Promise((done) => {
    const form = isSameOrigin(frame) && formNamed(name, frame.document);
    if (!form || form.hasAttribute("toolautosubmit")) return;
    const heard = (event: Event) => (event as { toolName?: string }).toolName === name && done(undefined);
    // The event has moved from the window to the context.
    for (const target of [frame, contextOf(frame.document)])
      target?.addEventListener("toolactivated", heard, { signal });
  });
}

/** Up to version 154 Chrome takes the input as JSON text, and later as an object. This is both. */
const asToolInput = (input: object): object =>
  Object.assign(Object.create({ toString: () => JSON.stringify(input) }), input);

function answerIn(result: unknown): string {
  const whole = typeof result === "string" ? result : JSON.stringify(result ?? null);
  const { isError, content } = (parsed(result) ?? {}) as { isError?: unknown; content?: { text?: unknown }[] };
  if (isError !== true) return whole;
  const words = Array.isArray(content) && content.map((part) => part?.text ?? "").join(" ");
  throw new Error(words || whole);
}

/** Returns the tool's answer, or undefined if it is a form that now waits to be submitted. */
export async function callTool(
  this: Line,
  exchange: string,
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
  if (problem)
    throw new Failure(
      "value_refused",
      `the tool ${problem}; call it as ${clip(signatureOf(name, schemaOf(tool)), 2000)}`,
    );
  // A waiting form's call goes on, since ending it would tell the page that the agent gave up.
  const [call, watch] = [new AbortController(), new AbortController()];
  const timer = setTimeout(() => call.abort(), limitMs);
  try {
    const waiting = filled(tool, watch.signal);
    this.push({ exchange, receipt: { arrived: true } });
    const answer = contextOf(document)?.executeTool(tool, asToolInput(input), { signal: call.signal }).then(answerIn);
    return await Promise.race([answer, waiting]);
  } catch (error) {
    if (call.signal.aborted)
      throw new Failure(
        "timeout",
        `the tool gave no answer in ${limitMs} ms, and may still act; look at the page before trying again`,
      );
    throw new Failure(
      "script_error",
      `the tool failed: ${quote(clip(String((error as Error)?.message ?? error), 300))}; check its input, or use the page's controls`,
    );
  } finally {
    clearTimeout(timer);
    watch.abort();
  }
}
