// The page's web vitals, from the entries that the browser has kept by itself. Nothing is measured until they are asked for.
import { squash } from "../../shared/text";
import { isElement, parentOf } from "../dom";
import { textOf } from "../read/text";

/** The browser keeps this many layout shifts, and as many slow events. */
const KEPT = 150;
const MOST_TASKS = 5;

/** The fields that the kinds of entry have beyond the common ones. */
interface Timed extends PerformanceEntry {
  element?: Element | null;
  url?: string;
  value?: number;
  hadRecentInput?: boolean;
  sources?: { node: Node | null }[];
  target?: Node | null;
  interactionId?: number;
  processingStart?: number;
  processingEnd?: number;
  scripts?: { startTime: number; duration: number; sourceURL: string; sourceFunctionName: string; invoker: string }[];
}

export interface Culprit {
  selector: string;
  text: string;
}

export interface Vitals {
  firstByte: number | undefined;
  firstPaint: number | undefined;
  lcp: { ms: number; element: Culprit | undefined; url: string } | undefined;
  /** Absent, like `tasks`, where the browser keeps no such entries. */
  cls?: { score: number; element: Culprit | undefined; partial: boolean };
  /** `slow` is false when no input was slow enough for the browser to keep, and this is the first one. */
  inp:
    | {
        ms: number;
        event: string;
        delay: number;
        handlers: number;
        element: Culprit | undefined;
        slow: boolean;
        partial: boolean;
      }
    | undefined;
  tasks?: {
    count: number;
    ms: number;
    longest: { ms: number; at: number; script: string; invoker: string; url: string }[];
  };
}

const isKept = (type: string): boolean => PerformanceObserver.supportedEntryTypes.includes(type);

function kept(type: string): Timed[] {
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type, buffered: true });
  const entries = observer.takeRecords();
  observer.disconnect();
  return entries;
}

const descending = <T>(items: T[], size: (item: T) => number): T[] => items.toSorted((a, b) => size(b) - size(a));

function culprit(node: Node | null | undefined): Culprit | undefined {
  const element = node && (isElement(node) ? node : parentOf(node));
  if (!element) return undefined;
  const marks = element.id
    ? [`#${CSS.escape(element.id)}`]
    : [...element.classList].map((name) => `.${CSS.escape(name)}`);
  return { selector: element.localName + marks.slice(0, 2).join(""), text: squash(textOf(element, { limit: 300 })) };
}

/** The worst burst of shifts: each within a second of the last, for at most five seconds. */
function layoutShift(): Vitals["cls"] {
  const all = kept("layout-shift");
  const bursts: Timed[][] = [];
  for (const shift of all.filter(({ hadRecentInput }) => !hadRecentInput)) {
    const burst = bursts.at(-1) ?? [];
    const since = (index: number) => shift.startTime - (burst.at(index)?.startTime ?? Number.NEGATIVE_INFINITY);
    if (since(-1) < 1000 && since(0) < 5000) burst.push(shift);
    else bursts.push([shift]);
  }
  const score = (burst: Timed[]) => burst.reduce((sum, { value = 0 }) => sum + value, 0);
  const [worst = []] = descending(bursts, score);
  const [largest] = descending(worst, ({ value = 0 }) => value);
  const element = culprit(largest?.sources?.find(({ node }) => node)?.node);
  return { score: score(worst), element, partial: all.length >= KEPT };
}

/** The slowest interaction, but for one in every fifty. */
function interaction(): Vitals["inp"] {
  const events = kept("event");
  const byInteraction = Map.groupBy(
    events.filter(({ interactionId }) => interactionId),
    ({ interactionId }) => interactionId,
  );
  const duration = (group: Timed[]) => Math.max(...group.map((each) => each.duration));
  const slow = descending([...byInteraction.values()], duration);
  const { interactionCount = 0 } = performance as { interactionCount?: number };
  const chosen = slow[Math.floor(interactionCount / 50)];
  const group = chosen ?? kept("first-input");
  const handlers = ({ processingStart = 0, processingEnd = 0 }: Timed) => processingEnd - processingStart;
  const [entry] = descending(group, handlers);
  if (!entry) return undefined;
  return {
    ms: duration(group),
    event: entry.name,
    delay: (entry.processingStart ?? 0) - entry.startTime,
    handlers: handlers(entry),
    element: culprit(entry.target ?? group.find(({ target }) => target)?.target),
    slow: chosen !== undefined,
    partial: events.length >= KEPT,
  };
}

function longTasks(): Vitals["tasks"] {
  const tasks = kept("longtask");
  const scripts = kept("long-animation-frame").flatMap((frame) => frame.scripts ?? []);
  const longest = descending(tasks, (task) => task.duration)
    .slice(0, MOST_TASKS)
    .map(({ startTime: at, duration: ms }) => {
      const within = scripts.filter((each) => each.startTime >= at - 1 && each.startTime < at + ms - 1);
      const [script] = descending(within, (each) => each.duration);
      return {
        ms,
        at,
        script: script?.sourceFunctionName ?? "",
        invoker: script?.invoker ?? "",
        url: script?.sourceURL ?? "",
      };
    });
  return { count: tasks.length, ms: tasks.reduce((sum, task) => sum + task.duration, 0), longest };
}

export function vitals(): Vitals {
  const [load] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const largest = kept("largest-contentful-paint").at(-1);
  return {
    firstByte: load?.responseStart,
    firstPaint: performance.getEntriesByName("first-contentful-paint", "paint")[0]?.startTime,
    lcp: largest && { ms: largest.startTime, element: culprit(largest.element), url: largest.url ?? "" },
    cls: isKept("layout-shift") ? layoutShift() : undefined,
    inp: interaction(),
    tasks: isKept("longtask") ? longTasks() : undefined,
  };
}
