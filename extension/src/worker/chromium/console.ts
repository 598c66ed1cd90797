// Decodes what a tab writes to its console, and what the browser writes there about it.

import type { Protocol } from "devtools-protocol";
import { keepNewest } from "../../shared/bounded";
import { formatted } from "../../shared/console-format";
import { addressesIn } from "../../shared/sites";
import { clip } from "../../shared/text";
import { type Logged, lineOf, MAX_VALUE, type Message } from "../driver/events";
import type { Source } from "../driver/source";
import type { Debugger, DebuggerEvent } from "./debugger";
import { hasMore, opened, previewOf } from "./objects";
import type { Provenance } from "./provenance";
import { SourceMaps } from "./source-maps";

const MOST_VALUES = 50;
const MOST_FRAMES = 200;
/** A page that logs more objects than this in a second has the rest opened only if they are read. */
const OPENED_AT_ONCE = 20;
const WORDLESS = new Set(["endGroup", "clear", "profile", "profileEnd"]);

type Remote = Protocol.Runtime.RemoteObject;

interface Context {
  origin: string;
  frameId: string;
  source: Source;
}

interface Heard {
  level: string;
  values: Remote[];
  /** Words of the browser's own, before the values. */
  lead?: string | undefined;
  uncaught?: boolean;
  stack: Protocol.Runtime.CallFrame[];
  contextId?: number | undefined;
  time: number;
}

export class Console {
  /** The browser replays old messages to each new attachment. */
  attachedAt = 0;
  private readonly contexts = new Map<string, Context>();
  private readonly maps: SourceMaps;
  private opening = { second: 0, count: 0 };

  constructor(
    private readonly cdp: Debugger,
    private readonly provenance: Provenance,
  ) {
    this.maps = new SourceMaps(cdp);
  }

  onEvent(event: DebuggerEvent): void {
    const { method, params, sessionId } = event;
    this.maps.onEvent(event);
    if (method === "Runtime.executionContextCreated") {
      const { id, origin, auxData } = params.context;
      const context = { origin, frameId: auxData?.frameId, source: this.provenance.of(auxData?.frameId) };
      keepNewest(this.contexts.set(`${sessionId}${id}`, context), 500);
    } else if (method === "Runtime.consoleAPICalled" && !WORDLESS.has(params.type)) {
      const { type: level, args: values, executionContextId: contextId, stackTrace, timestamp: time } = params;
      const lead = level === "assert" ? "Assertion failed:" : undefined;
      this.tell({ level, values, lead, stack: stackTrace?.callFrames ?? [], contextId, time }, sessionId);
    } else if (method === "Runtime.exceptionThrown") {
      const { exceptionDetails: details, timestamp: time } = params;
      const { text: lead, exception, stackTrace, executionContextId: contextId, url = "", scriptId = "" } = details;
      // A script that does not parse has a place, but no stack.
      const stack = stackTrace?.callFrames ?? [{ ...details, url, scriptId, functionName: "" }];
      const values = exception ? [exception] : [];
      // For a rejection, the browser's words may hold the error's own already.
      const words = exception ? (/^Uncaught( \(in promise\))?/.exec(lead)?.[0] ?? lead) : lead;
      this.tell({ level: "error", values, lead: words, uncaught: true, stack, contextId, time }, sessionId);
    } else if (method === "Log.entryAdded") {
      const { level, text, source, timestamp: time } = params.entry;
      // Failed requests have a log of their own.
      if (level !== "verbose" && !(source === "network" && text.startsWith("Failed to load resource")))
        this.tell({ level, values: [], lead: text, stack: [], time }, sessionId);
    }
  }

  private tell(heard: Heard, sessionId: string | undefined): void {
    const { level, values, lead, contextId, time } = heard;
    const context = this.contexts.get(`${sessionId}${contextId}`);
    const { origin = "" } = context ?? {};
    if (origin.startsWith("chrome-extension:")) return;
    const stack = heard.stack.slice(0, MOST_FRAMES);
    const [first] = stack;
    const place = first && { url: first.url, line: first.lineNumber, column: first.columnNumber };
    const line = lineOf(level, textOf(lead, values, values.map(previewOf)), place);
    // A sandboxed frame has no origin to go by.
    const site = origin.startsWith("http") ? origin : (line.url ?? "");
    // The browser does not say which frame its own messages are about, and names addresses that the page cannot know.
    const source = contextId === undefined ? this.provenance.ofAnyFrame(addressesIn(line.text)) : context?.source;
    const message = this.messageOf({ ...heard, stack }, sessionId, context);
    this.cdp.tab.onEvent({ type: "console", line, message, site, source, replayed: time < this.attachedAt });
  }

  private messageOf(heard: Heard, sessionId: string | undefined, context: Context | undefined): Message {
    const { lead, stack, uncaught = false, contextId = 0 } = heard;
    const values = heard.values.slice(0, MOST_VALUES).map(shortened);
    const open = (value: Remote) => (hasMore(value) ? opened(this.cdp, value, sessionId) : previewOf(value));
    let opening: Promise<Logged[]> | undefined;
    const whole = () => {
      opening ??= Promise.all(values.map(open)).then((all) => textOf(lead, values, all));
      return opening;
    };
    // Objects change, and go with their page.
    if (values.some(hasMore) && this.mayOpenNow()) void whole();
    const taken = { sessionId, contextId, at: Date.now(), scriptIds: new Set(stack.map((each) => each.scriptId)) };
    return {
      uncaught,
      brief: textOf(lead, values, values.map(previewOf)),
      whole,
      stack: stack
        .filter(({ url }) => url)
        .map(({ functionName, url, lineNumber, columnNumber }) => ({
          name: functionName,
          url: clip(url, 2000),
          line: lineNumber,
          column: columnNumber,
        })),
      original: async (place, allowed) =>
        context && context === this.contexts.get(`${sessionId}${contextId}`)
          ? this.maps.original({ ...context, ...taken }, place, allowed)
          : undefined,
    };
  }

  private mayOpenNow(): boolean {
    const second = Math.floor(Date.now() / 1000);
    if (second !== this.opening.second) this.opening = { second, count: 0 };
    return ++this.opening.count <= OPENED_AT_ONCE;
  }
}

const shortened = (remote: Remote): Remote => ({
  ...remote,
  value: typeof remote.value === "string" ? clip(remote.value, MAX_VALUE) : remote.value,
  description: remote.description && clip(remote.description, MAX_VALUE),
});

function textOf(lead: string | undefined, values: Remote[], written: Logged[]): Logged[] {
  const parts = formatted(written, values[0]?.type === "string");
  return lead ? [lead, ...(parts.length ? [" "] : []), ...parts] : parts;
}
