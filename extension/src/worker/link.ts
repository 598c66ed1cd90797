// JSON-RPC with the service, over the native-messaging port.

import { type ErrorData, HostName, type LinkPart } from "../protocol.gen";
import { Failure } from "../shared/failure";
import { closingErrorOf } from "./driver/ports";

const RETRY_MS = [50, 100, 200, 400, 800, 1500, 3000, 5000];

interface Message extends Partial<LinkPart> {
  id?: number | string;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: { message: string; data?: ErrorData };
}

export const serviceGone = (): Failure => new Failure("cancelled", "the service went away");

/** A failure that has a page, or a batch's steps, to show. */
export class ShownFailure extends Failure {
  constructor(
    message: string,
    readonly data: ErrorData,
  ) {
    super(data.kind, message);
  }
}

export function asFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  console.error(error);
  return new Failure(
    "internal",
    `the extension failed: ${(error as Error)?.message ?? error}; look at the page before trying again`,
  );
}

type Handler = (params: never) => unknown;

class Link {
  private port: chrome.runtime.Port | undefined;
  private readonly handlers = new Map<string, Handler>();
  private readonly waiting = new Map<number | string, PromiseWithResolvers<unknown>>();
  private parts: string[] = [];
  private nextId = 1;
  private failures = 0;
  private retry: number | undefined;
  /** Greets the service on each new port. */
  onOpen: () => Promise<void> = async () => {};
  onClose: (reason: string) => void = () => {};

  handle<Params>(method: string, handler: (params: Params) => unknown): void {
    this.handlers.set(method, handler);
  }

  connect(): void {
    if (this.port) return;
    clearTimeout(this.retry);
    const port = chrome.runtime.connectNative(HostName);
    this.port = port;
    port.onMessage.addListener((message: Message) => this.receive(port, message));
    port.onDisconnect.addListener(() => this.closed(port, closingErrorOf(port) ?? "the host exited"));
    this.onOpen().then(
      () => {
        this.failures = 0;
      },
      (error) => {
        port.disconnect();
        this.closed(port, (error as Error).message);
      },
    );
  }

  private closed(port: chrome.runtime.Port, reason: string): void {
    if (this.port !== port) return;
    this.port = undefined;
    this.parts = [];
    for (const { reject } of this.waiting.values()) reject(serviceGone());
    this.waiting.clear();
    this.onClose(reason);
    this.retry = setTimeout(() => this.connect(), RETRY_MS[this.failures++] ?? RETRY_MS.at(-1));
  }

  request<Result>(method: string, params: unknown): Promise<Result> {
    if (!this.port) return Promise.reject(serviceGone());
    const id = this.nextId++;
    const answer = Promise.withResolvers<unknown>();
    this.waiting.set(id, answer);
    this.port.postMessage({ jsonrpc: "2.0", id, method, params });
    return answer.promise as Promise<Result>;
  }

  notify(method: string, params: unknown): void {
    this.port?.postMessage({ jsonrpc: "2.0", method, params });
  }

  private receive(port: chrome.runtime.Port, message: Message): void {
    if (message.part !== undefined) {
      this.parts.push(message.part);
      if (!message.more) this.receive(port, JSON.parse(this.parts.splice(0).join("")));
    } else if (message.method !== undefined) void this.serve(port, message);
    else if (message.id !== undefined) {
      const { error, result, id } = message;
      if (error) this.waiting.get(id)?.reject(new Failure(error.data?.kind ?? "internal", error.message));
      else this.waiting.get(id)?.resolve(result);
      this.waiting.delete(id);
    }
  }

  private async serve(port: chrome.runtime.Port, { id, method = "", params }: Message): Promise<void> {
    let outcome: object;
    try {
      const handler = this.handlers.get(method);
      if (!handler) throw new Failure("unknown_method", `this extension is too old for ${method}; run tabwire install`);
      outcome = { result: (await handler(params as never)) ?? {} };
    } catch (error) {
      const failure = asFailure(error);
      const data = failure instanceof ShownFailure ? failure.data : { kind: failure.kind };
      outcome = { error: { code: -32000, message: failure.message.toWellFormed(), data } };
    }
    // An answer goes only to the service that asked.
    if (id !== undefined && this.port === port) port.postMessage({ jsonrpc: "2.0", id, ...outcome });
  }
}

export const link = new Link();
