import type { Kind } from "../protocol.gen";

/** An expected failure. Its message names the cause and the next step. */
export class Failure extends Error {
  constructor(
    readonly kind: Kind,
    message: string,
  ) {
    super(message);
  }
}

export const failsAs = (error: unknown, ...kinds: Kind[]): boolean =>
  error instanceof Failure && kinds.includes(error.kind);
