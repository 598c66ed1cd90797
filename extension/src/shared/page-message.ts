import type { Kind } from "../protocol.gen";
import type { SiteRules } from "./sites";

/** A call to a frame. One with no rules is housekeeping, and reads nothing of the page. */
export interface PageRequest {
  name: string;
  args: unknown[];
  rules?: SiteRules | undefined;
}

export type PageResponse = { value?: unknown; failure?: undefined } | { failure: { kind: Kind; message: string } };

/** A port's messages are lists of these, which the frame works through in order. */
export interface Asked {
  id: number;
  request: PageRequest;
}

export interface Told {
  id: number;
  response: PageResponse;
}
