// What a run must be told once of its browser.
import { ImitatedInputMessage, type LinkCall } from "../protocol.gen";
import { traits } from "./browser";

/** A reply that is held to less has no room for it. */
const LEAST_CHARS = 4 * ImitatedInputMessage.length;

const told = new Set<string>();

/** The line that the call's reply must end with, or nothing. */
export function owedNotice({ run, args }: LinkCall): string {
  const { max_chars } = args as { max_chars?: number };
  return traits.imitatesInput && !told.has(run) && (max_chars || LEAST_CHARS) >= LEAST_CHARS
    ? `\n${ImitatedInputMessage}`
    : "";
}

export function withNotice(reply: unknown, { run }: LinkCall, notice: string): unknown {
  const { text } = reply as { text?: string };
  if (!notice || text === undefined) return reply;
  told.add(run);
  return { ...(reply as object), text: text + notice };
}

export const forgetNotice = (run: string): void => void told.delete(run);
