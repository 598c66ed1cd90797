// A tab's mocks, and the answer that they give to a request.
import type { Mock } from "../../protocol.gen";
import { Failure } from "../../shared/failure";
import { urlGlob } from "../../shared/url-glob";
import type { Asked, MockedAnswer } from "../driver/driver";

const MOST_MOCKS = 100;
const TYPES: Record<string, string> = { document: "text/html", script: "text/javascript", stylesheet: "text/css" };

interface Rule extends Mock {
  matches(url: string): boolean;
}

export class Mocks {
  /** By their globs, the latest last. */
  private readonly rules = new Map<string, Rule>();
  private answered = 0;

  get size(): number {
    return this.rules.size;
  }

  get globs(): string[] {
    return [...this.rules.keys()];
  }

  /** The count of answers shows a glob that matches nothing. */
  words(): string {
    return `${this.size} ${this.size === 1 ? "mock" : "mocks"}, ${this.answered} answered`;
  }

  add(glob: string, mock: Mock): void {
    const rule = { ...mock, matches: urlGlob(glob) };
    this.rules.delete(glob);
    if (this.size >= MOST_MOCKS) throw new Failure("limit", `a tab has at most ${MOST_MOCKS} mocks; reset some`);
    this.rules.set(glob, rule);
  }

  /** With no glob, all of them. */
  remove(glob?: string): void {
    if (glob === undefined) this.rules.clear();
    else this.rules.delete(glob);
    if (!this.size) this.answered = 0;
  }

  answer({ url, method, kind, headers }: Asked): MockedAnswer | undefined {
    const rule = [...this.rules.values()].findLast(({ matches }) => matches(url));
    if (!rule) return undefined;
    const open = { "access-control-allow-origin": headers.origin ?? "*", "access-control-allow-credentials": "true" };
    const askedMethod = headers["access-control-request-method"];
    if (method === "OPTIONS" && askedMethod) {
      const allowed = {
        "access-control-allow-methods": askedMethod,
        "access-control-allow-headers": headers["access-control-request-headers"] ?? "*",
        "access-control-max-age": "0",
      };
      return { status: 204, headers: { ...open, ...allowed }, body: "" };
    }
    this.answered++;
    if (rule.abort) return "abort";
    const { status = 200, body = "" } = rule;
    const given = Object.entries(rule.headers ?? {}).map(([name, value]) => [name.toLowerCase(), value]);
    const defaults = {
      ...open,
      "access-control-expose-headers": given.map(([name]) => name).join() || "*",
      "content-type": `${typeOf(body, kind)}; charset=utf-8`,
      // No answer may outlast its mock.
      "cache-control": "no-store",
    };
    return { status, headers: { ...defaults, ...Object.fromEntries(given) }, body };
  }
}

function typeOf(body: string, kind: string): string {
  if (kind !== "script" && isJson(body)) return "application/json";
  return /^\s*<svg\b/.test(body) ? "image/svg+xml" : (TYPES[kind] ?? "text/plain");
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
