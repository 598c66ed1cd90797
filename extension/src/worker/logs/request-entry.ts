// One request in the log: its line, and all that is known of it.
import { headerOf } from "../../shared/headers";
import type { Masker } from "../../shared/mask";
import { addressesIn } from "../../shared/sites";
import { clip, escapeUnsafe, HIDDEN, quote } from "../../shared/text";
import {
  type Body,
  MAX_BODY,
  type RequestEnded,
  type RequestStarted,
  type Response,
  type Source,
} from "../driver/events";
import { within } from "../time";
import type { Entry, Reading } from "./entry";

/** The browser forgets bodies as the page is left, so short ones that are likely to be asked for are kept. */
const MOST_KEPT = 32_000;
/** How much of a body is masked, and so can be shown or searched. */
const MOST_READ = 200_000;
const LEAD_IN = 200;
const BY_SCRIPT = new Set(["xhr", "fetch"]);
const TEXTUAL = /^text\/|json|xml|javascript|urlencoded/;

/** One count for all tabs, so that an id never names another tab's request. */
let count = 0;

/** JSON keeps its own quotes, and loses its spacing. */
function onOneLine(text: string): { text: string; json: boolean } {
  try {
    if (typeof JSON.parse(text) !== "object") return { text, json: false };
    return { text: text.replace(/("(?:[^"\\]|\\.)*")|\s+/g, "$1"), json: true };
  } catch {
    return { text, json: false };
  }
}

export class RequestEntry implements Entry {
  readonly id = `r${++count}`;
  readonly sites: string[];
  readonly source: Source;
  readonly signature: string;
  private response: Response | undefined;
  private ended: Pick<RequestEnded, "ms" | "size"> | undefined;
  private redirected = false;
  private kept: Promise<Body | undefined> | undefined;
  private readonly url: string;

  /** `isSecret` says whether it was made while a password was typed, which is known only later. */
  constructor(
    private readonly started: RequestStarted,
    private readonly secrets: Masker,
    private readonly isSecret: () => boolean,
  ) {
    const { method, url, documentUrl, source } = started.request;
    this.url = clip(url, 2000);
    this.sites = [this.url, documentUrl.slice(0, 500)];
    this.source = source;
    this.signature = `${method} ${url.slice(0, 300).replace(/[\d.]{8,}/g, "#")} ${started.caller}`;
  }

  /** A request that the page or the browser called off has not failed, and the page did not ask for its icon. */
  get isProblem(): boolean {
    const { kind, outcome, ours } = this.started.request;
    const failed = (outcome.status ?? 0) >= 400 || (outcome.failure !== undefined && !outcome.cancelled);
    return failed && !ours && kind !== "preflight" && !(kind === "other" && !this.started.caller);
  }

  /** Whether a page can usually do without it, as without a picture. */
  get isMinor(): boolean {
    return !/^(xhr|fetch|document|script|websocket)$/.test(this.started.request.kind);
  }

  private get hidden(): boolean {
    return this.isSecret() && this.started.request.kind !== "document";
  }

  answer(response: Response): void {
    this.response = response;
  }

  end({ ms, size }: Pick<RequestEnded, "ms" | "size">): void {
    this.ended = { ms, size };
    const { method, kind } = this.started.request;
    const wanted = (BY_SCRIPT.has(kind) || kind === "document") && (method !== "GET" || this.isProblem);
    if (wanted && size !== undefined && size <= MOST_KEPT)
      this.kept = this.started.body?.().then((got) => (got && got.body.length <= MOST_KEPT ? got : undefined));
  }

  redirect({ response, ms }: NonNullable<RequestStarted["redirect"]>): void {
    this.response = response;
    this.ended = { ms };
    this.redirected = true;
  }

  text(): string {
    return this.line(300);
  }

  problem(): string {
    return this.line(150);
  }

  private line(mostOfAddress: number): string {
    const { method, kind, outcome } = this.started.request;
    const { status, failure, reason, cancelled } = outcome;
    const failed = failure && !(status && cancelled) ? `failed (${failure}${reason ? `, ${reason}` : ""})` : "";
    const result = [status, failed].filter(Boolean).join(" ") || "pending";
    const shown = this.hidden ? this.url.replace(/\?.*/, `?${HIDDEN}`) : this.url;
    const mark = outcome.mocked ? " (mocked)" : "";
    return `${this.id} ${method} ${quote(clip(this.secrets.address(shown), mostOfAddress))} ${result} ${kind}${mark}`;
  }

  /** With `find`, a long body is shown from shortly before that text. */
  async details(reading: Reading, room: number, find = ""): Promise<string[]> {
    const { started, response } = this;
    const head = [this.line(Math.min(2000, room / 4)), ...this.timing()];
    if (this.hidden) return [...head, `headers and bodies: ${HIDDEN}, since a password was being typed`];
    const inTime = <T>(asked: Promise<T> | undefined) =>
      asked && within<T | undefined>(reading.until - Date.now(), asked, () => undefined);
    const [sent, got] = await Promise.all([started.postData ?? inTime(started.fullPostData?.()), inTime(this.body())]);
    const wire = started.wire?.();
    const asked = this.headers("request", wire?.sent ?? started.headers, reading);
    const answered = this.headers("response", wire?.received ?? response?.headers, reading);
    const left = room - [...head, ...asked, ...answered].join("\n").length;
    // The bodies are what is wanted most, so with little room they come before the headers.
    const forBodies = Math.max(left, room / 2) - 200;
    const request = sent === undefined ? undefined : this.written(sent, forBodies / (got?.body ? 2 : 1), find);
    const lost = started.fullPostData ? "not kept by the browser, as with a file" : undefined;
    const answer = this.answerText(got, forBodies - (request?.length ?? 0), find);
    const bodies = [...((request ?? lost) ? [`request body: ${request ?? lost}`] : []), `response body: ${answer}`];
    return [...head, ...bodies, ...asked, ...answered];
  }

  private async body(): Promise<Body | undefined> {
    if (this.redirected || (this.ended?.size ?? 0) > MAX_BODY) return undefined;
    return (await this.kept) ?? this.started.body?.();
  }

  private answerText(got: Body | undefined, room: number, find: string): string {
    const { response, ended } = this;
    if (!got) {
      if (this.redirected || (ended && !response)) return "none";
      if (!ended)
        return response ? "still coming, or unread by the page, which keeps it from the browser too" : "none yet";
      return (ended.size ?? 0) > MAX_BODY ? "too large to show" : "not kept by the browser";
    }
    if (!got.body) return "empty";
    if (!got.base64Encoded) return this.written(got.body, room, find);
    const bytes = Uint8Array.fromBase64(got.body);
    const type = response?.mimeType || headerOf(response?.headers ?? {}, "content-type");
    const text = new TextDecoder().decode(bytes);
    const isText = TEXTUAL.test(type) || !/[\0\ufffd]/.test(text);
    return isText ? this.written(text, room, find) : `${bytes.length} bytes of ${quote(type)}`;
  }

  private written(whole: string, room: number, find: string): string {
    const { text: plain, json } = onOneLine(whole);
    const text = this.secrets.hide(clip(plain, find ? MOST_READ : Math.min(MOST_READ, room + 2000)), "data");
    const found = find ? text.toLowerCase().indexOf(find.toLowerCase()) : 0;
    const from = text.length > room ? Math.max(0, found - LEAD_IN) : 0;
    const write = (length: number) => {
      const part = (from ? "…" : "") + clip(text.slice(from), length);
      // From its middle, JSON has the page's text outside its quotes.
      return json && !from ? escapeUnsafe(part) : quote(part);
    };
    let length = Math.max(50, Math.floor(room));
    while (length > 50 && write(length).length > room) length = Math.floor(0.9 * length);
    const isCut = from > 0 || text.length > length || plain.length > MOST_READ;
    return write(length) + (isCut ? ` (${whole.length} characters in all; raise max_chars or use find)` : "");
  }

  private headers(side: string, headers: Record<string, string> | undefined, { allowed }: Reading): string[] {
    // A header that was given twice has its values on two lines.
    const lines = Object.entries(headers ?? {}).flatMap(([name, values]) =>
      name.startsWith(":")
        ? []
        : values.split("\n").map((value) => {
            const shown = addressesIn(value).every(allowed)
              ? this.secrets.named(name, clip(value, 4000))
              : "(denied site)";
            return `  ${escapeUnsafe(name.toLowerCase())}: ${quote(clip(shown, 300))}`;
          }),
    );
    return lines.length ? [`${side} headers:`, ...lines] : [];
  }

  private timing(): string[] {
    const { ended, response, started } = this;
    const phases = Object.entries(response?.phases ?? {});
    const rest = (ended?.ms ?? 0) - phases.reduce((sum, [, ms]) => sum + ms, 0);
    const parts = [...phases, ...(phases.length ? [["download", rest] as const] : [])]
      .filter(([, ms]) => ms >= 0.5)
      .map(([name, ms]) => `${name} ${Math.round(ms)}`);
    const total =
      ended?.ms === undefined ? [] : [`${Math.round(ended.ms)} ms${parts.length ? ` (${parts.join(", ")})` : ""}`];
    const size = ended?.size ? [`${ended.size} bytes received`] : [];
    const cache = response?.servedBy ? [`from the ${response.servedBy}`] : [];
    return [`timing: ${[`began ${new Date(started.time).toISOString()}`, ...total, ...size, ...cache].join(", ")}`];
  }
}
