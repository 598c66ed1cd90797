// What the entries of a tab's logs have in common.
import type { Source } from "../driver/events";

/** One reply's terms for reading entries. */
export interface Reading {
  allowed(site: string): boolean;
  /** When to stop waiting for the page and its source maps, and make do with what is known. */
  until: number;
  /** Whether source maps are looked for. */
  maps: boolean;
}

export interface Entry {
  /** The addresses that it tells of; it is shown only if the site rules allow them all. */
  readonly sites: string[];
  /** The document that it came from, whose sites must be allowed too. */
  readonly source?: Source | undefined;
  /** One line, and perhaps indented ones under it. */
  text(reading: Reading): Promise<string> | string;
}

export const mayShow = ({ sites, source }: Entry, { allowed }: Reading): boolean =>
  [...sites, ...(source?.sites ?? [])].every(allowed);
