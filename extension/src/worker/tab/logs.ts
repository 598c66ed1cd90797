// What a tab logged, fetched and downloaded while it was driven.

import type { Protocol } from "devtools-protocol";
import { keepNewest } from "../../shared/bounded";
import { clip, HIDDEN, quote } from "../../shared/text";
import type { Provenance, Source } from "./provenance";

const MOST_ENTRIES = 300;
const CREDENTIAL =
  "pass(?:word|wd|phrase|code)?|pwd|secret|token|api[_-]?key|auth(?:orization)?|session(?:[_-]?id)?|signature|credential|cookie|jwt";
const IN_QUERY = new RegExp(`([?&#;](?:[\\w.%-]*(?:${CREDENTIAL})|key|code|sig|sid|otp)=)[^&#\\s"]+`, "gi");
const IN_TEXT = new RegExp(
  `((?:${CREDENTIAL})\\\\?["']?\\s*[:=]\\s*\\\\?["']?(?:(?:Bearer|Basic) )?)[^\\s"'\\\\,;&}]+`,
  "gi",
);

export type LogKind = "console" | "network" | "downloads";

export interface Entry {
  /** The addresses that it tells of; it is shown only if the site rules allow them all. */
  sites: string[];
  /** The document that it came from, whose sites must be allowed too. */
  source?: Source | undefined;
  line(): string;
}

function textOf({ value, description, type, preview }: Protocol.Runtime.RemoteObject): string {
  if (preview && preview.subtype !== "error" && preview.subtype !== "node") {
    const list = preview.subtype === "array";
    const members = preview.properties.map((each) => (list ? each.value : `${each.name}: ${each.value}`)).join(", ");
    return list ? `[${members}]` : `{${members}}`;
  }
  return value === undefined ? (description ?? type) : String(value);
}

export class Logs {
  readonly entries: Record<LogKind, Entry[]> = { console: [], network: [], downloads: [] };
  /** The browser replays old messages to each new attachment; those from before this time are dropped. */
  since = 0;
  private readonly outcomes = new Map<string, { text: string }>();
  private readonly contexts = new Map<string, { origin: string; source: Source }>();
  private readonly secrets = new Set<string>();

  constructor(private readonly provenance: Provenance) {}

  add(kind: LogKind, entry: Entry): void {
    if (this.entries[kind].push(entry) > MOST_ENTRIES) this.entries[kind].shift();
  }

  /** Remembers a typed password, in the spellings that a page would send it in. */
  noteSecret(secret: string): void {
    if (secret.length < 4 || this.secrets.size > 200) return;
    const formEncoded = new URLSearchParams({ _: secret }).toString().slice(2);
    for (const spelling of [
      secret,
      encodeURIComponent(secret.toWellFormed()),
      formEncoded,
      JSON.stringify(secret).slice(1, -1),
    ])
      this.secrets.add(spelling);
  }

  /** Hides the passwords that were typed in this tab. */
  mask(text: string): string {
    return [...this.secrets].reduce((masked, secret) => masked.replaceAll(secret, HIDDEN), text);
  }

  /** Hides a password that a form put in an address. One that is also a word of the address stays there. */
  maskAddress(url: string): string {
    return url
      .replace(/^(\w+:\/\/)[^/@]*@/, "$1")
      .replace(/([?&#][^=&#]*=)([^&#]*)/g, (whole, name: string, value: string) =>
        this.secrets.has(value) || /pass(word|wd)?=$|pwd=$/i.test(name) ? name + HIDDEN : whole,
      );
  }

  private maskCredentials(text: string): string {
    return this.mask(text)
      .replace(/(\w+:\/\/)[^/@\s]*@/g, "$1")
      .replace(IN_QUERY, `$1${HIDDEN}`)
      .replace(IN_TEXT, `$1${HIDDEN}`)
      .replace(/\b(Bearer |Basic )[\w.~+/=-]{8,}|\beyJ[\w-]{8,}\.[\w-]+\.[\w-]*/g, `$1${HIDDEN}`);
  }

  onEvent(method: string, params: unknown, sessionId?: string): void {
    if (method.startsWith("Runtime.") && ((params as { timestamp?: number }).timestamp ?? this.since) < this.since)
      return;
    if (method === "Runtime.executionContextCreated") {
      const { id, origin, auxData } = (params as Protocol.Runtime.ExecutionContextCreatedEvent).context;
      keepNewest(this.contexts, 500);
      this.contexts.set(`${sessionId}${id}`, { origin, source: this.provenance.of(auxData?.frameId) });
    } else if (method === "Runtime.consoleAPICalled") {
      const { type, args, executionContextId, stackTrace } = params as Protocol.Runtime.ConsoleAPICalledEvent;
      this.console(
        type,
        args.map(textOf).join(" "),
        `${sessionId}${executionContextId}`,
        stackTrace?.callFrames[0]?.url,
      );
    } else if (method === "Runtime.exceptionThrown") {
      const { text, exception, executionContextId, url } = (params as Protocol.Runtime.ExceptionThrownEvent)
        .exceptionDetails;
      this.console(
        "error",
        `${text} ${exception ? textOf(exception).split("\n", 2).join(" ") : ""}`,
        `${sessionId}${executionContextId}`,
        url,
      );
    } else if (method === "Network.requestWillBeSent") this.request(params as Protocol.Network.RequestWillBeSentEvent);
    else if (method === "Network.responseReceived") {
      const { requestId, response } = params as Protocol.Network.ResponseReceivedEvent;
      this.conclude(requestId, String(response.status));
    } else if (method === "Network.loadingFailed") {
      const { requestId, errorText } = params as Protocol.Network.LoadingFailedEvent;
      this.conclude(requestId, `failed (${errorText})`);
    }
  }

  private console(level: string, message: string, context: string, script = ""): void {
    const { origin = "", source } = this.contexts.get(context) ?? {};
    if (origin.startsWith("chrome-extension:")) return;
    const text = message.slice(0, 2000);
    // A sandboxed frame has no origin to go by.
    this.add("console", {
      sites: [origin.startsWith("http") ? origin : script],
      source,
      line: () => `${level} ${quote(clip(this.maskCredentials(text), 500))}`,
    });
  }

  private request({
    requestId,
    request,
    type,
    documentURL,
    frameId,
    redirectResponse,
  }: Protocol.Network.RequestWillBeSentEvent): void {
    if (!/^(http|ws)/.test(request.url)) return;
    if (redirectResponse) this.conclude(requestId, String(redirectResponse.status));
    const outcome = { text: "pending" };
    keepNewest(this.outcomes, MOST_ENTRIES);
    this.outcomes.set(requestId, outcome);
    const [method, url] = [request.method, request.url.slice(0, 2000)];
    const line = () =>
      `${method} ${quote(clip(this.maskCredentials(url), 300))} ${outcome.text} ${type?.toLowerCase() ?? ""}`.trim();
    this.add("network", { sites: [url, documentURL.slice(0, 500)], source: this.provenance.of(frameId), line });
  }

  private conclude(requestId: string, text: string): void {
    const outcome = this.outcomes.get(requestId);
    if (outcome) outcome.text = text;
    this.outcomes.delete(requestId);
  }
}
