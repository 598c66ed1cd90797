// Which text is worth telling the agent of, and how it is put.
import { clip } from "../../shared/text";
import { closest } from "../dom";
import { declaredKind } from "../model/controls";
import { type Line, linesHolding } from "../model/lines";
import type { Visibility } from "../sight/visibility";

const MOST_TEXTS = 200;
const LONGEST_LINE = 400;
const NOTICE = "[role=alert],[role=status],[role=alertdialog],[aria-live=polite],[aria-live=assertive],output";
const NOTICE_CLASS = /error|alert|toast|flash|invalid|warning|success|notif|snack|message/i;

export interface NewText {
  text: string;
  /** An alert, an error or a toast. */
  notice: boolean;
  /** Set if it was shown for a while, and no longer is. */
  gone?: boolean;
}

export function isNotice(node: Node): boolean {
  let levels = 5;
  const named = (at: Element) =>
    levels-- > 0 && at !== document.body && NOTICE_CLASS.test(at.getAttribute("class") ?? "");
  return closest(node, (at) => at.matches(NOTICE) || named(at)) !== null;
}

/** A control's own words are in the table already. */
export const isLabelText = (text: Text): boolean =>
  closest(text, (at) => declaredKind(at) !== undefined || (at instanceof HTMLLabelElement && at.control !== null)) !==
  null;

/** The lines that hold these texts, in reading order. Of very many, notices are the last to go. */
export function asLines(texts: Text[], visibility: Visibility): (Line & NewText)[] {
  const notices = new Set(texts.slice(0, 5 * MOST_TEXTS).filter(isNotice));
  const kept = [...new Set([...notices, ...texts])].slice(0, MOST_TEXTS);
  return linesHolding(kept, visibility).map(({ text, node }) => ({
    text: clip(text, LONGEST_LINE),
    notice: notices.has(node),
    node,
  }));
}
