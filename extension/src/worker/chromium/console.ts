// Decodes what a tab writes to its console.

import type { Protocol } from "devtools-protocol";
import type { RecordedConsole } from "../../protocol.gen";
import { keepNewest } from "../../shared/bounded";
import type { DrivenTab } from "../driver/driver";
import type { DebuggerEvent } from "./debugger";
import type { Provenance, Source } from "./provenance";

/** Longer lines are left out whole, since a cut could leave half a password that masking would miss. */
const MAX_LINE = 100_000;
/** DevTools shortens longer strings in previews, with the same danger. */
const MAX_PREVIEW = 100;

export class Console {
  /** The browser replays old messages to each new attachment. */
  attachedAt = 0;
  private readonly contexts = new Map<string, { origin: string; source: Source }>();

  constructor(
    private readonly tab: DrivenTab,
    private readonly provenance: Provenance,
  ) {}

  onEvent({ method, params, sessionId }: DebuggerEvent): void {
    if (method === "Runtime.executionContextCreated") {
      const { id, origin, auxData } = params.context;
      keepNewest(this.contexts.set(`${sessionId}${id}`, { origin, source: this.provenance.of(auxData?.frameId) }), 500);
    } else if (method === "Runtime.consoleAPICalled") {
      const { type, args, executionContextId, stackTrace, timestamp } = params;
      this.tell(line(type, format(args), stackTrace?.callFrames[0]), `${sessionId}${executionContextId}`, timestamp);
    } else if (method === "Runtime.exceptionThrown") {
      const { exceptionDetails: details, timestamp } = params;
      const text = `${details.text} ${details.exception ? show(details.exception) : ""}`;
      this.tell(line("error", text, details), `${sessionId}${details.executionContextId}`, timestamp);
    }
  }

  private tell(line: RecordedConsole, context: string, time: number): void {
    const { origin = "", source } = this.contexts.get(context) ?? {};
    if (origin.startsWith("chrome-extension:")) return;
    // A sandboxed frame has no origin to go by.
    const site = origin.startsWith("http") ? origin : (line.url ?? "");
    this.tab.onEvent({ type: "console", line, site, source, replayed: time < this.attachedAt });
  }
}

function line(level: string, text: string, place?: { url?: string; lineNumber: number; columnNumber: number }) {
  const shown = text.length > MAX_LINE ? `(${text.length} characters left out)` : text;
  return { level, text: shown, url: place?.url, line: place?.lineNumber, column: place?.columnNumber };
}

function format(args: Protocol.Runtime.RemoteObject[]): string {
  const [first = "", ...rest] = args.map(show);
  const filled = first.replace(/%[sdifoOc]/g, (mark) => {
    const value = rest.shift();
    return mark === "%c" ? "" : (value ?? mark);
  });
  return [filled, ...rest].join(" ");
}

/** Objects are written like JSON, in which the service masks values by their names. */
function show({ value, description, type, subtype, preview }: Protocol.Runtime.RemoteObject): string {
  if (!preview || (subtype && subtype !== "array")) return description ?? (type === "undefined" ? type : String(value));
  const items = preview.properties.map(({ name, type, value = type }) => {
    const shown = type === "string" ? JSON.stringify(value.length < MAX_PREVIEW ? value : "…") : value;
    return subtype ? shown : `${JSON.stringify(name)}: ${shown}`;
  });
  if (preview.overflow) items.push("…");
  return subtype ? `[${items.join(", ")}]` : `{${items.join(", ")}}`;
}
