// Finds the element that an op names.
import { clip } from "../../shared/text";
import { nameOf } from "../aria/name";
import { isDisabled, isPassword } from "../aria/state";
import { childrenOf, closest, isElement, isRendered } from "../dom";
import { embeds, frameFacts, frameIdOf } from "../frames";
import { DIALOG } from "../model/context";
import { declaredKind, hasEditContext, isFileInput, isFrame, isToggle } from "../model/controls";
import { labelOf } from "../model/label";
import { ledgerOf } from "../model/ledger";
import { type Described, show } from "../model/showing";
import { surfaceOf } from "../model/surface";
import { wasInferred } from "../model/survey";
import { lastingSelector } from "../selectors/lasting";
import { queryAll } from "../selectors/query";
import { judgingOnce } from "../sight/visibility";
import { watchActivity } from "../watch/changes";
import { heldBy, hold } from "./handles";
import { stretchesOf } from "./stretches";
import { bestMatches, refuseRepeats, wordMatches } from "./words";

const MOST_LISTED = 8;

/** What the op means to do, which decides the control that a label or a wrapper stands for. */
export type Purpose = "any" | "click" | "type" | "select" | "check" | "upload" | "words";

export interface Query {
  ref?: number;
  selector?: string;
  text?: string;
  purpose: Purpose;
  /** Set when only presence matters, so that several matches are no error. */
  anyMatch?: boolean;
  /** Set when a hidden element will do, if none that shows matches. */
  evenHidden?: boolean;
}

export interface Located {
  handle: string;
  ref: number | undefined;
  label: string;
  secret: boolean;
  disabled: boolean;
  link: boolean;
  /** Set when the element is itself a frame. */
  inner?: { frameId: number | undefined };
}

export type Location =
  | { found: Located }
  | { missing: "unknown" | "gone" | "hidden" | "none"; label?: string }
  | { several: Described[]; count: number };

const hasSurface = (element: Element): boolean => surfaceOf(element) !== undefined;

export function locate(run: string, query: Query): Location {
  const ledger = ledgerOf(run);
  if (query.ref !== undefined) {
    if (!ledger.has(query.ref)) return { missing: "unknown" };
    const resolved = ledger.resolve(query.ref);
    if (!resolved || !(query.evenHidden || hasSurface(resolved.element)))
      return { missing: resolved ? "hidden" : "gone", label: ledger.labelOf(query.ref) };
    // Once a batch is under way, a new subject is the batch's own doing.
    if (query.purpose !== "any" && watchActivity() === undefined)
      ledger.refuseNewSubject(query.ref, resolved.element, resolved.identity);
    const element = query.purpose === "click" ? resolved.element : retarget(resolved.element, query.purpose);
    const handle = hold(element, `e${query.ref}`, element === resolved.element ? resolved.identity : undefined);
    return { found: located(handle, query.ref, resolved.identity.label) };
  }
  if (query.text !== undefined) return locateWords(run, query.text, query.purpose);
  const matches = queryAll(query.selector ?? "");
  const shown = [
    ...new Set(
      judgingOnce(() => matches.slice(0, 2000).filter(hasSurface)).map((match) => retarget(match, query.purpose)),
    ),
  ];
  const usable = shown.length
    ? shown
    : matches
        .map((match) => retarget(match, query.purpose))
        .filter((match) => query.evenHidden || worksHidden(match, query.purpose));
  const [first] = usable;
  if (!first) return { missing: matches.length ? "hidden" : "none" };
  if (usable.length > 1 && !query.anyMatch)
    return { several: show(run, usable.slice(0, MOST_LISTED)), count: usable.length };
  const handle = hold(first);
  return { found: located(handle, ledger.refOf(first), heldBy(handle).identity.label) };
}

function locateWords(run: string, text: string, purpose: Purpose): Location {
  if (purpose === "words") return locateStretch(run, text);
  const matches = bestMatches(wordMatches(text), text);
  const elements = [...new Set(matches.map(({ element }) => retarget(element, purpose)))];
  const [[match], [element]] = [matches, elements];
  if (!match || !element) return { missing: "none" };
  if (elements.length > 1) return { several: show(run, elements.slice(0, MOST_LISTED)), count: elements.length };
  refuseRepeats(matches, text);
  const handle = hold(element);
  const held = heldBy(handle);
  if (match.words.length) held.words = match.words;
  return { found: located(handle, ledgerOf(run).refOf(element), held.identity.label) };
}

/** The hand finds the words in it again, and refuses them if they stand there twice. */
function locateStretch(run: string, text: string): Location {
  const elements = [...new Set(stretchesOf(text).map(({ element }) => element))];
  const [element] = elements;
  if (!element) return { missing: "none" };
  if (elements.length > 1) return { several: show(run, elements.slice(0, MOST_LISTED)), count: elements.length };
  const handle = hold(element);
  return { found: located(handle, ledgerOf(run).refOf(element), heldBy(handle).identity.label) };
}

function located(handle: string, ref: number | undefined, label: string): Located {
  const { element } = heldBy(handle);
  return {
    handle,
    ref,
    label: clip(label, 60),
    secret: isPassword(element),
    disabled: isDisabled(element),
    link: element.closest("a[href]") !== null,
    ...(isFrame(element) ? { inner: { frameId: frameIdOf(element) } } : {}),
  };
}

const worksHidden = (element: Element, purpose: Purpose): boolean =>
  (purpose === "upload" && isFileInput(element)) || (purpose === "select" && element instanceof HTMLSelectElement);

const SUITS: Record<Exclude<Purpose, "any" | "words">, (element: Element) => boolean> = {
  click: (element) => declaredKind(element) === "click" && element.childElementCount < 12,
  type: (element) => declaredKind(element) === "fill" || hasEditContext(element),
  select: (element) => declaredKind(element) === "select",
  check: (element) => isToggle(element) || element.hasAttribute("aria-checked") || element.hasAttribute("aria-pressed"),
  upload: isFileInput,
};

function retarget(element: Element, purpose: Purpose): Element {
  if (purpose === "any" || purpose === "words") return element;
  const suits = SUITS[purpose];
  if (suits(element)) return element;
  if (purpose === "click") {
    const operable =
      wasInferred(element) ||
      declaredKind(element) ||
      !/^(span|b|i|em|strong|svg|path|img|small)$/.test(element.localName);
    return operable ? element : (closest(element, suits) ?? element);
  }
  const label = closest(element, (at) => at instanceof HTMLLabelElement) as HTMLLabelElement | null;
  if (label?.control && suits(label.control) && !declaredKind(element)) return label.control;
  const inner = descendants(element).filter((each) => suits(each) && (purpose === "upload" || hasSurface(each)));
  return (inner.length === 1 ? inner[0] : declaredKind(element) ? undefined : closest(element, suits)) ?? element;
}

export function descendants(root: Element, most = 3000, found: Element[] = []): Element[] {
  for (const node of childrenOf(root)) {
    if (found.length > most) break;
    if (!isElement(node)) continue;
    found.push(node);
    if (isRendered(node)) descendants(node, most, found);
  }
  return found;
}

/** Names an element that is not the op's own, such as one that covers it. */
export function mention(run: string, element: Element): { ref: number | undefined; tag: string; label: string } {
  const subject = closest(element, (at) => declaredKind(at) !== undefined || at.matches(DIALOG)) ?? element;
  const id = subject.getAttribute("id");
  const mark = id ? `#${id}` : subject.classList[0] ? `.${subject.classList[0]}` : "";
  const tag = subject.localName + (/^[#.][\w-]{1,40}$/.test(mark) ? mark : "");
  const label = subject.textContent?.trim() || declaredKind(subject) ? labelOf(subject) : nameOf(subject);
  return { ref: ledgerOf(run).refOf(subject), tag: tag.replace(/[^\w#.-]/g, ""), label: clip(label, 80) };
}

export type Mention = ReturnType<typeof mention>;

/** What is at a point or has the focus. The page as a whole is nothing. */
export function describe(run: string, element: Element | null) {
  if (!element || element === document.body || element === document.documentElement) return undefined;
  return {
    ...mention(run, element),
    secret: isPassword(element),
    frame: isFrame(element) ? frameFacts(element) : undefined,
    embeds: embeds(element),
    handle: hold(element),
  };
}

export const lastingSelectorOf = (handle: string): string | undefined => lastingSelector(heldBy(handle).element);
