// What a control was when the agent saw it, and whether it is still that.
import { roleOf } from "../aria/role";
import { parentOf } from "../dom";
import { changesByItself, looksLikeTime } from "../watch/volatility";
import { Contexts } from "./context";
import { labelOf } from "./label";
import { controlTextsOf, hasLetter, type RowFacts, textsOf } from "./row";

const MEASURE = /^[^\p{L}\d]{0,3}\d[\d,]*(\.\d+|%)[^\p{L}\d]{0,2}$/u;
const NEIGHBOURHOOD = 30;
/** A dialog names what it asks about in its first few texts. */
const QUESTION_PIECES = 4;

export interface Identity {
  role: string;
  label: string;
  /** The text of its row, piece by piece. Empty outside a row. */
  row: string[];
  /** Its row's field values, kept only when the row's text is not enough to tell it. */
  values: string | undefined;
  /** The names that its row has on buttons, and in fields. */
  captions: string[];
  entries: string[];
  /** How many levels above it its row lies; 0 if the row is not one of a list. */
  depth: number;
  key: string;
  /** What its dialog asks. */
  question: string[];
  section: string;
  /** Whether the section is needed to tell it from a control that reads the same. */
  bySection: boolean;
  /** Whether its surroundings were taken in, because its label or its whole row repeats. */
  bySurroundings: boolean;
  /** Whether it is one of a list, where a new label means a new item. */
  listed: boolean;
  repeats: boolean;
  route: string;
}

export interface Identified {
  element: Element;
  identity: Identity;
  row: RowFacts | undefined;
}

const same = (a: string[], b: string[]): boolean =>
  a.length === b.length && a.every((text, index) => text === b[index]);
const route = (): string => location.pathname + (/^#!|\//.test(location.hash) ? location.hash : "");

export function identify(element: Element, contexts: Contexts, bySurroundings = false): Identified {
  const label = labelOf(element);
  const found = contexts.rowOf(element, label);
  const row = found.row ?? (bySurroundings ? contexts.surroundings(element, label) : undefined);
  const card = bySurroundings && found.row && contexts.cardAround(found.row, element);
  const identity: Identity = {
    role: roleOf(element),
    label,
    ...rowParts(element, label, row, contexts),
    depth: found.depth ?? 0,
    question: row ? [] : contexts.dialogTextOf(element).slice(0, QUESTION_PIECES),
    section: card || contexts.sectionOf(row?.element ?? element),
    bySection: false,
    bySurroundings,
    listed: found.listed,
    repeats: found.repeats,
    route: route(),
  };
  return { element, identity, row };
}

function rowParts(element: Element, label: string, row: RowFacts | undefined, contexts: Contexts) {
  if (!row) return { row: [], values: undefined, captions: [], entries: [], key: "" };
  const texts = textsOf(row.pieces);
  const textRepeats = contexts.neighboursOf(row, 1).some((each) => same(textsOf(each.pieces), texts));
  return {
    row: texts.filter((text) => !label.includes(text)),
    values: textRepeats || !texts.some(hasLetter) ? row.values : undefined,
    captions: contexts.namesIn(row, "captions", element).filter((text) => !label.includes(text)),
    entries: contexts.namesIn(row, "entries", element),
    key: row.key,
  };
}

/** The last row of a list no longer looks like a row, so it is read where it was. */
export function inRowAsSeen(seen: Identity, now: Identified, contexts: Contexts): Identified {
  const { element, identity } = now;
  if (!seen.depth || (identity.depth && identity.depth <= seen.depth)) return now;
  let at: Element | null = element;
  for (let level = 0; at && level < seen.depth; level++) at = parentOf(at);
  if (!at) return now;
  const row = contexts.facts(at);
  const section = seen.bySurroundings ? identity.section : contexts.sectionOf(at);
  return { element, row, identity: { ...identity, ...rowParts(element, identity.label, row, contexts), section } };
}

function hasNames(seen: Identity, row: RowFacts | undefined): boolean {
  return [...seen.captions, ...seen.entries].every((name) => controlTextsOf(row).includes(name));
}

export type Drift = "none" | "relabelled" | "recycled";

/** How the very same node differs from what the agent saw. */
export function driftOf(seen: Identity, found: Identified, contexts: Contexts): Drift {
  const now = inRowAsSeen(seen, found, contexts);
  const { identity } = now;
  if (seen.key !== identity.key && seen.key && identity.key) return "recycled";
  if (seen.bySection && seen.section !== identity.section) return "recycled";
  if (!isSameRow(seen, now, contexts)) return "recycled";
  if (seen.label === identity.label && seen.role === identity.role) return "none";
  return seen.listed && !seen.row.length && !seen.captions.length ? "recycled" : "relabelled";
}

/** As `driftOf`, reading the element the way it was read when seen. */
export const driftSince = (seen: Identity, element: Element, contexts = new Contexts()): Drift =>
  driftOf(seen, identify(element, contexts, seen.bySurroundings), contexts);

function isSameRow(seen: Identity, { identity, row }: Identified, contexts: Contexts): boolean {
  if (seen.values !== undefined && row && seen.values !== row.values) return false;
  if (!hasNames(seen, row)) return false;
  if (same(seen.row, identity.row)) return true;
  // A control whose label alone told it apart is not changed by a row forming around it.
  if (!seen.row.length) return !seen.repeats && seen.label === identity.label && !identity.repeats;
  return row !== undefined && differsOnlyInReadings(seen.row, identity.row, row, contexts);
}

/** Clocks and live prices tick without making a row another row, if the rest of it is its own. */
function differsOnlyInReadings(before: string[], after: string[], row: RowFacts, contexts: Contexts): boolean {
  if (before.length !== after.length) return false;
  const ticks = (text: string, index: number): boolean => {
    const old = before[index] ?? "";
    if (looksLikeTime(text) && looksLikeTime(old) && /ago|now/i.test(text)) return true;
    const holder = row.pieces.find((piece) => piece.text === text)?.holder;
    const reading = [text, old].every((each) => MEASURE.test(each) || looksLikeTime(each));
    return reading && holder !== undefined && changesByItself(holder);
  };
  const steady = after.filter((text, index) => text === before[index]);
  if (!after.every((text, index) => text === before[index] || ticks(text, index))) return false;
  return steady.some(hasLetter) && isOnlyRowWith(row, steady, contexts);
}

export function isOnlyRowWith(row: RowFacts, texts: string[], contexts: Contexts): boolean {
  return !contexts.neighboursOf(row, NEIGHBOURHOOD).some((neighbour) => {
    const theirs = textsOf([...neighbour.pieces, ...neighbour.captions]);
    return texts.every((text) => theirs.includes(text));
  });
}

/** Whether a new node is the same control, drawn again. */
export function succeeds(seen: Identity, found: Identified, contexts: Contexts): boolean {
  const { identity, row } = inRowAsSeen(seen, found, contexts);
  const sectionMatters = seen.bySection || !seen.row.length;
  return (
    seen.role === identity.role &&
    seen.label === identity.label &&
    seen.route === identity.route &&
    same(seen.row, identity.row) &&
    hasNames(seen, row) &&
    (!seen.key || seen.key === identity.key) &&
    (seen.values === undefined || seen.values === row?.values) &&
    (!sectionMatters || seen.section === identity.section)
  );
}

/** A key under which controls that could be taken for each other collide. */
export const likenessOf = ({ role, label, captions, row, entries, values }: Identity): string =>
  [role, label, ...captions, ...row, ...entries, values ?? ""].join("\n");

/** A text without its counts, clocks and readings. */
const steadyPart = (text: string): string =>
  looksLikeTime(text) ? text.replace(/\d+/g, "") : text.replace(/\(\d+\)|\d+([:.,]\d+)+|\d+ ?(%|sec|min)/g, "").trim();

/** What the control stood under when it was seen and what it stands under now, if they differ. */
export function changeOfSubject(seen: Identity, element: Element): [string, string] | undefined {
  if (seen.route !== route()) return [seen.route, route()];
  if (seen.depth || seen.row.length) return undefined;
  const contexts = new Contexts();
  const asked = contexts.dialogTextOf(element);
  if (!seen.question.every((text) => asked.some((each) => steadyPart(each) === steadyPart(text))))
    return [seen.question.join(" "), asked.slice(0, QUESTION_PIECES).join(" ")];
  const section = contexts.sectionOf(element);
  return seen.section && section && steadyPart(seen.section) !== steadyPart(section)
    ? [seen.section, section]
    : undefined;
}
