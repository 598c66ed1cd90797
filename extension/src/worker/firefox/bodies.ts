// Bodies, which Firefox keeps for no extension. They are copied as they pass, and the newest are kept.

import { MaxPDFBytes } from "../../protocol.gen";
import { headerOf } from "../../shared/headers";
import { type Body, MAX_BODY, type Request, type Response } from "../driver/events";
import { tapBody } from "./stream-filter";

const MOST_BYTES = 48 << 20;
const MOST_BODIES = 300;
/** A body no longer than this comes with its headers or not at all, as a rule. */
const ONE_PACKET = 1400;
const JSON_TYPE = /^(application|text)\/(.+\+)?json$/;

export interface Copy {
  /** Resolves, once all has passed, with what is still kept. */
  whole(): Promise<Blob | undefined>;
  /** Forgets it, and lets the rest pass uncopied. */
  drop(): void;
}

export const bodyOf = async (copy: Copy | undefined): Promise<Body | undefined> => {
  const bytes = await (await copy?.whole())?.bytes();
  return bytes && { body: bytes.toBase64(), base64Encoded: true };
};

export const isPdf = ({ url }: Request, { mimeType }: Response): boolean =>
  mimeType === "application/pdf" || (mimeType === "application/octet-stream" && /\.pdf$/i.test(url));

function shortLengthOf({ method }: Request, { status, headers }: Response): number | undefined {
  const length = Number(headerOf(headers, "content-length") || Number.NaN);
  const isPlain = method !== "HEAD" && status <= 202 && !headerOf(headers, "content-encoding");
  return isPlain && length <= ONE_PACKET ? length : undefined;
}

export class Bodies {
  private readonly kept = new Map<object, Blob>();
  private readonly passing = new Set<Copy>();
  private bytes = 0;

  /**
   * Call from a blocking listener of the answer. Copying hides a broken connection from the page, so a script's answer
   * is copied only if a part of it cannot pass for a success.
   */
  copyOf(requestId: string, request: Request, response: Response): Copy | undefined {
    const { status, mimeType } = response;
    const isDocument = request.kind === "document";
    if (isDocument && isPdf(request, response)) return this.copy(requestId, MaxPDFBytes);
    if (isDocument && status === 401) return undefined;
    const isFormsResult = isDocument && request.method !== "GET" && /^text\/(html|plain)$/.test(mimeType);
    if (status >= 400 || JSON_TYPE.test(mimeType) || isFormsResult) return this.copy(requestId, MAX_BODY);
    const length = isDocument ? undefined : shortLengthOf(request, response);
    return length === undefined ? undefined : this.copy(requestId, length, length);
  }

  private copy(requestId: string, most: number, promised?: number): Copy {
    const { promise: passed, resolve } = Promise.withResolvers<void>();
    let parts: Blob[] | undefined = [];
    const end = () => {
      parts = undefined;
      this.passing.delete(copy);
      resolve();
    };
    const drop = () => {
      end();
      this.forget(copy);
    };
    const copy: Copy = { whole: () => passed.then(() => this.kept.get(copy)), drop };
    tapBody(requestId, {
      promised,
      onPiece(piece, size) {
        if (size > most) end();
        parts?.push(new Blob([piece]));
      },
      onEnd: (whole) => {
        if (whole && parts) this.keep(copy, new Blob(parts));
        end();
      },
    });
    this.passing.add(copy);
    return copy;
  }

  /** Gives the function that reads it back. */
  keepText(text: string): () => Promise<string | undefined> {
    const key = {};
    this.keep(key, new Blob([text]));
    return async () => this.kept.get(key)?.text();
  }

  private keep(key: object, body: Blob): void {
    this.kept.set(key, body);
    this.bytes += body.size;
    for (const oldest of this.kept.keys()) {
      if (this.bytes <= MOST_BYTES && this.kept.size <= MOST_BODIES) break;
      this.forget(oldest);
    }
  }

  private forget(key: object): void {
    this.bytes -= this.kept.get(key)?.size ?? 0;
    this.kept.delete(key);
  }

  clear(): void {
    for (const copy of this.passing) copy.drop();
    this.kept.clear();
    this.bytes = 0;
  }
}
