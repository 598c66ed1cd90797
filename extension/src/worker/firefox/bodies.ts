// Bodies, which Firefox keeps for no extension. They are copied as they pass, and the newest are kept.

import type { Body } from "../driver/events";
import { tapBody } from "./stream-filter";

const MOST_BYTES = 48 << 20;
const MOST_BODIES = 300;

export interface Copy {
  /** Resolves, once all has passed, with what is still kept. */
  whole(): Promise<Blob | undefined>;
  /** Lets the rest pass uncopied. */
  drop(): void;
}

export const bodyOf = async (copy: Copy | undefined): Promise<Body | undefined> => {
  const bytes = await (await copy?.whole())?.bytes();
  return bytes && { body: bytes.toBase64(), base64Encoded: true };
};

export class Bodies {
  private readonly kept = new Map<object, Blob>();
  private readonly passing = new Set<Copy>();
  private bytes = 0;

  /** Call from a blocking listener of the request. */
  copy(requestId: string, most: number): Copy {
    const { promise: passed, resolve } = Promise.withResolvers<void>();
    let parts: Blob[] | undefined = [];
    let size = 0;
    const end = () => {
      parts = undefined;
      this.passing.delete(copy);
      resolve();
    };
    const copy: Copy = { whole: () => passed.then(() => this.kept.get(copy)), drop: end };
    tapBody(requestId, {
      onPiece(piece) {
        size += piece.byteLength;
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
    for (const [oldest, { size }] of this.kept) {
      if (this.bytes <= MOST_BYTES && this.kept.size <= MOST_BODIES) break;
      this.kept.delete(oldest);
      this.bytes -= size;
    }
  }

  clear(): void {
    for (const copy of this.passing) copy.drop();
    this.kept.clear();
    this.bytes = 0;
  }
}
