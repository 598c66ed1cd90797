// What a control was when the agent saw it.
import { fold, squash } from "../../shared/text";
import { roleOf } from "../aria/role";
import { isHovered } from "../browser";
import { ancestorsOf } from "../dom";
import { type Nearby, nearbyOf } from "../naming/nearby";
import type { Place, Placed } from "../naming/place";
import { steady } from "../naming/wording";
import { type Contexts, isTitled } from "./context";
import { isField } from "./controls";
import { type Naming, takesValue } from "./label";
import { hasLetter, type RowFacts, same, textsOf } from "./row";
import { isEditorInlet, surfaceOf } from "./surface";

/** A dialog names what it asks about in its first few texts. */
export const QUESTION_PIECES = 4;
const UNPLACED: Placed = { place: { words: "", index: 0, count: 1, shared: false } };

export interface Identity {
  role: string;
  /** What the table calls it: its own label, and its place if like siblings share that. */
  label: string;
  own: string;
  source: Naming["source"];
  /** The words inside it, if its tooltip names it. They may show only under the pointer. */
  veiled: string;
  /** Whether the pointer, the focus or an animation may have been changing its looks. */
  restless: boolean;
  place: Place;
  /** The text beside it. That is context: it decides only between controls that otherwise read the same. */
  nearby: string;
  /** Whether that text is a field's caption. */
  captioned: boolean;
  /** The text of its row, piece by piece. Empty outside a row. */
  row: string[];
  /** Its row's field values, kept only when the row's text is not enough to tell it. */
  values: string | undefined;
  /** The names that its row has on buttons, and in fields. */
  captions: string[];
  entries: string[];
  /** Its row's name, and those of the rows beside it. With no name, no change of the row is forgiven. */
  name: string;
  beside: string[];
  item: boolean;
  /** How much of its row it depends on. The only such control in a plain box depends on none of it. */
  tie: "row" | "title" | "none";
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

/** The text beside a control that says too little by itself. A placeholder is often a mere example. */
function captionFor(
  element: Element,
  { text, source }: Naming,
  from: Element,
  { visibility }: Contexts,
): Nearby | undefined {
  // In a drawing, what comes before in the markup may lie anywhere.
  if (element instanceof SVGElement && element.ownerSVGElement) return undefined;
  if (source !== "words")
    return source === "looks" || !text || takesValue(element) ? nearbyOf(from, visibility) : undefined;
  const nearby = text === element.getAttribute("placeholder") ? nearbyOf(element, visibility) : undefined;
  return nearby?.formal && !fold(text).includes(fold(nearby.text).replace(/\W+$/, "")) ? nearby : undefined;
}

export function identify(element: Element, contexts: Contexts, bySurroundings = false): Identified {
  const naming = contexts.namingOf(element);
  const { text: own, source } = naming;
  // A lone symbol names a star of a rating no better than an icon does.
  const wordless = source !== "words" || !/[\p{L}\p{N}]/u.test(own);
  const field = takesValue(element);
  const { place, start, board } =
    (wordless && contexts.places.of(element, field, !field && (source === "looks" || !own))) || UNPLACED;
  const found = contexts.rowOf(element, own, isField(element) ? undefined : board);
  const outermost = (field && isEditorInlet(element) && surfaceOf(element)) || element;
  const row = found.row ?? (bySurroundings ? contexts.surroundings(element, own, outermost) : undefined);
  const card = bySurroundings && found.row && contexts.cardAround(found.row, element);
  const nearby = captionFor(element, naming, (!field && place.shared && start) || outermost, contexts);
  const identity: Identity = {
    role: roleOf(element),
    label: place.shared ? `${own} ${place.words}`.trim() : own,
    own,
    source,
    veiled: own && own === element.getAttribute("title") ? squash(element.textContent ?? "") : "",
    restless: source === "looks" && isRestless(element),
    place,
    nearby: nearby?.text ?? "",
    captioned: nearby?.formal === true && field,
    ...rowParts(element, own, row, contexts),
    depth: found.depth ?? 0,
    item: found.item ?? false,
    tie: found.loose && row ? (isTitled(row) ? "title" : "none") : "row",
    question: row ? [] : contexts.dialogTextOf(element).slice(0, QUESTION_PIECES),
    section: card || contexts.sectionOf(row?.element ?? element),
    bySection: false,
    bySurroundings,
    listed: found.listed,
    repeats: found.repeats,
    route: contexts.route,
  };
  return { element, identity, row };
}

const isRestless = (element: Element): boolean =>
  isHovered((element.matches(":only-child") && element.parentElement) || element) ||
  element.matches(":focus") ||
  element.getAnimations({ subtree: true }).length > 0;

function rowParts(element: Element, label: string, row: RowFacts | undefined, contexts: Contexts) {
  if (!row) return { row: [], values: undefined, captions: [], entries: [], key: "", name: "", beside: [] };
  const texts = textsOf(row.pieces);
  const textRepeats = contexts.neighboursOf(row, 1).some((each) => same(textsOf(each.pieces), texts));
  return {
    row: texts.filter((text) => !label.includes(text)),
    values: textRepeats || !texts.some(hasLetter) ? row.values : undefined,
    captions: contexts.namesIn(row, "captions", element).filter((text) => !label.includes(text)),
    entries: contexts.namesIn(row, "entries", element),
    key: row.key,
    name: row.name,
    beside: contexts.namesBeside(row),
  };
}

/** The last row of a list no longer looks like a row, so it is read where it was. */
export function inRowAsSeen(seen: Identity, now: Identified, contexts: Contexts): Identified {
  const { element, identity } = now;
  if (!seen.depth || (identity.depth && identity.depth <= seen.depth)) return now;
  const [at] = ancestorsOf(element).drop(seen.depth);
  if (!at) return now;
  const row = contexts.factsFor(element, at);
  const section = seen.bySurroundings ? identity.section : contexts.sectionOf(at);
  return { element, row, identity: { ...identity, ...rowParts(element, identity.own, row, contexts), section } };
}

/** A key under which controls that could be taken for each other collide. */
export const likenessOf = ({ role, label, nearby, captions, row, entries, values }: Identity): string =>
  [role, label, steady(nearby), ...captions, ...row, ...entries, values ?? ""].join("\n");
