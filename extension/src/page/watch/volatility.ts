// Which parts of the page change by themselves, such as clocks and tickers.
import { isElement } from "../dom";
import { isNotice } from "./texts";

const REMEMBERED_MS = 6000;
const MOST_KINDS = 20;
const TIME = /\d:\d\d|\b(\d+|an?) ?(ms|s|m|h|secs?|seconds?|mins?|minutes?|hours?|days?)\b|\bjust now\b/i;

interface Activity {
  count: number;
  at: number;
  /** The kinds of element that came unprompted. */
  kinds: Set<string>;
}

/** For as long as each node lives. */
const activity = new WeakMap<Node, Map<string, Activity>>();

export const looksLikeTime = (text: string): boolean => text.length <= 40 && TIME.test(text);

/** The node that a mutation is about, and which side of it: its content or one attribute. */
export function subjectOf({ type, target, attributeName }: MutationRecord): [Node, string] {
  return [type === "characterData" ? (target.parentNode ?? target) : target, attributeName ?? ""];
}

const kindsAdded = ({ addedNodes }: MutationRecord): string[] =>
  [...addedNodes]
    .slice(0, MOST_KINDS)
    .flatMap((node) => (isElement(node) ? `${node.localName}.${node.classList[0]}` : []));

const withoutNumbers = (text: string | null | undefined): string => text?.replace(/\d+/g, "") ?? "";

/** Whether a mutation is more of what its node does by itself. Other things may arrive in the same place. */
export function isTick(record: MutationRecord): boolean {
  const [node, aspect] = subjectOf(record);
  if (!changesByItself(node, aspect)) return false;
  if (aspect) return true;
  const kinds = activity.get(node)?.get(aspect)?.kinds;
  if (!kindsAdded(record).every((kind) => kinds?.has(kind))) return false;
  const [added] = record.type === "characterData" ? [record.target] : record.addedNodes;
  if (!added?.textContent || !isNotice(added)) return true;
  return withoutNumbers(added.textContent) === withoutNumbers(record.oldValue ?? record.removedNodes[0]?.textContent);
}

/** Notes changes that came while no op was under way. */
export function noteUnprompted(records: MutationRecord[]): void {
  const at = performance.now();
  for (const record of records.slice(0, 300)) {
    const [node, aspect] = subjectOf(record);
    const aspects = activity.get(node) ?? new Map<string, Activity>();
    const last = aspects.get(aspect);
    const kinds = last?.kinds ?? new Set<string>();
    if (kinds.size < MOST_KINDS) for (const kind of kindsAdded(record)) kinds.add(kind);
    if (last?.at === at) continue;
    aspects.set(aspect, { count: last && at - last.at < REMEMBERED_MS ? last.count + 1 : 1, at, kinds });
    activity.set(node, aspects);
  }
}

/** Keeps a known ticker known while ops follow each other with no pause. */
export function noteStillTicking(node: Node, aspect: string): void {
  const last = activity.get(node)?.get(aspect);
  if (last) last.at = performance.now();
}

export function changesByItself(node: Node, aspect = ""): boolean {
  const last = activity.get(node)?.get(aspect);
  if (!last || performance.now() - last.at > REMEMBERED_MS) return false;
  return (
    last.count >= 2 ||
    (aspect === "" && isElement(node) && !node.childElementCount && looksLikeTime(node.textContent ?? ""))
  );
}
