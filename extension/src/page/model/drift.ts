// Whether a control is still what the agent saw.
import { nearbyOf } from "../naming/nearby";
import { isConsumer, serialsIn, steady } from "../naming/wording";
import { changesByItself, looksLikeTime } from "../watch/volatility";
import { causedByBatch } from "./caused";
import { type Contexts, currentContexts, route } from "./context";
import { type Identified, type Identity, identify, inRowAsSeen, QUESTION_PIECES } from "./identity";
import { controlTextsOf, hasLetter, type RowFacts, same, textsOf } from "./row";

const MEASURE = /^[^\p{L}\d]{0,3}\d[\d,]*(\.\d+|%)[^\p{L}\d]{0,2}$/u;
const COUNT = /^\d+( \p{Ll}+)+$|\(\d+\)$/u;

function hasNames(seen: Identity, row: RowFacts | undefined): boolean {
  return [...seen.captions, ...seen.entries].every((name) => controlTextsOf(row).includes(name));
}

type Drift = "none" | "relabelled" | "recycled";

/** How the very same node differs from what the agent saw. */
export function driftOf(seen: Identity, found: Identified, contexts: Contexts): Drift {
  const now = inRowAsSeen(seen, found, contexts);
  const { identity } = now;
  if (seen.key !== identity.key && seen.key && identity.key) return "recycled";
  if (seen.bySection && seen.section !== identity.section) return "recycled";
  if (!isSameRow(seen, now, contexts) || tookAnothersPlace(seen, identity)) return "recycled";
  if (seen.role === identity.role && isSameLabel(seen, now)) return "none";
  return seen.listed && !seen.row.length && !seen.captions.length ? "recycled" : "relabelled";
}

/** Of controls that read the same, one's node may be handed to the next when that one goes. */
function tookAnothersPlace(seen: Identity, now: Identity): boolean {
  if (seen.place.shared && now.place.count < seen.place.count && now.place.index === seen.place.index) return true;
  const byNearby = seen.bySurroundings && !seen.row.length && seen.captioned === now.captioned;
  return byNearby && steady(seen.nearby) !== steady(now.nearby);
}

/** Whether one reading is the tooltip, and the other the control's own words, with which the tooltip begins. */
const unveils = (byTip: Identity, byWords: Identity): boolean =>
  byTip.veiled !== "" && byTip.veiled === byWords.own && byTip.own.startsWith(`${byWords.own} `);

function isSameLabel(seen: Identity, { element, identity: now }: Identified): boolean {
  if (seen.own === now.own || unveils(seen, now) || unveils(now, seen)) return true;
  if (seen.source === "looks" && now.source === "looks") {
    const [few = [], many = []] = [seen.own.split(" "), now.own.split(" ")].sort((a, b) => a.length - b.length);
    return seen.restless || now.restless || few.every((word) => many.includes(word));
  }
  // The count on "Checkout (3)" follows what the batch does. In a bare list, though, a number may be all of a name.
  const read = seen.listed && !seen.row.length ? (label: string) => label.replace(/\s*\(\d+\)/, "") : steady;
  return hasLetter(now.own) && read(seen.own) === read(now.own) && causedByBatch(element);
}

/** As `driftOf`, reading the element the way it was read when seen. */
export const driftSince = (seen: Identity, element: Element, contexts = currentContexts()): Drift =>
  driftOf(seen, identify(element, contexts, seen.bySurroundings), contexts);

function isSameRow(seen: Identity, now: Identified, contexts: Contexts): boolean {
  const { identity, row } = now;
  if (seen.values !== undefined && row && seen.values !== row.values) return false;
  if (!hasNames(seen, row)) return false;
  if (same(seen.row, identity.row)) return true;
  // A control whose label alone told it apart is not changed by a row forming around it.
  if (!seen.row.length) return !seen.repeats && seen.own === identity.own && !identity.repeats;
  return (row && differsOnlyInReadings(seen.row, identity.row, row, contexts)) || keepsItsName(seen, now, contexts);
}

/** Other text in a row may change while its name stands, no other row has that name, and the list has not moved. */
function keepsItsName(seen: Identity, { identity: now, row }: Identified, contexts: Contexts): boolean {
  if (!seen.name || !row || seen.beside.includes(seen.name)) return false;
  const inPlace = same(seen.beside, now.beside);
  const consumes = isConsumer(seen.own);
  if (seen.tie !== "row" && !now.repeats && inPlace && !consumes && (seen.tie === "none" || seen.name === now.name))
    return same(seen.row.flatMap(serialsIn), now.row.flatMap(serialsIn));
  if (seen.name !== now.name) return false;
  if (contexts.neighboursSaying(row, [seen.name]).some((other) => other.name === seen.name)) return false;
  const among = inPlace && seen.beside.length > 0;
  if (same(seen.row.map(steady), now.row.map(steady))) {
    const changed = now.row.filter((text, index) => text !== seen.row[index]);
    if (!causedByBatch(row.element)) return among && changed.every((text) => COUNT.test(text));
    const renumbered = same(changed, now.row.slice(0, 1)) && !hasLetter(now.row[0] ?? "");
    return renumbered || (consumes ? among : inPlace);
  }
  // What follows a field's caption is its help and its errors.
  if (seen.captioned && seen.nearby === now.nearby && steady(seen.nearby) === seen.name) return inPlace;
  const within = (some: string[], all: string[]) => some.every((text) => all.includes(text));
  const field = inPlace && /^(textbox|searchbox|spinbutton|combobox)$/.test(seen.role);
  return (among || field) && (within(seen.row, now.row) || within(now.row, seen.row));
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
  const still = after.filter((text, index) => text === before[index]);
  if (!after.every((text, index) => text === before[index] || ticks(text, index))) return false;
  return still.some(hasLetter) && isOnlyRowWith(row, still, contexts);
}

export function isOnlyRowWith(
  row: RowFacts,
  texts: string[],
  contexts: Contexts,
  read: (text: string) => string = String,
): boolean {
  return !contexts.neighboursSaying(row, texts).some((neighbour) => {
    const theirs = textsOf([...neighbour.pieces, ...neighbour.captions]).map(read);
    return texts.every((text) => theirs.includes(text));
  });
}

/** Whether a new node is the same control, drawn again. */
export function succeeds(seen: Identity, found: Identified, contexts: Contexts): boolean {
  const now = inRowAsSeen(seen, found, contexts);
  const { identity, row } = now;
  // A new node has only its words to show for itself, and those of a field with no label are its caption.
  const nearbyMatters = seen.captioned || !seen.own || seen.bySurroundings;
  const inSection = seen.bySection
    ? seen.section === identity.section
    : seen.row.length > 0 || steady(seen.section) === steady(identity.section);
  return (
    seen.role === identity.role &&
    (seen.source === "looks" ? seen.own === identity.own : isSameLabel(seen, now)) &&
    (!(seen.place.shared || identity.place.shared) ||
      (seen.place.words === identity.place.words && seen.place.count === identity.place.count)) &&
    (!nearbyMatters || steady(seen.nearby) === steady(identity.nearby)) &&
    seen.route === identity.route &&
    (same(seen.row, identity.row) || keepsItsName(seen, now, contexts)) &&
    hasNames(seen, row) &&
    (!seen.key || seen.key === identity.key) &&
    (seen.values === undefined || seen.values === row?.values) &&
    inSection
  );
}

/** A text without its counts, clocks and readings. */
const steadyPart = (text: string): string =>
  looksLikeTime(text) ? text.replace(/\d+/g, "") : text.replace(/\(\d+\)|\d+([:.,]\d+)+|\d+ ?(%|sec|min)/g, "").trim();

/** What the control stood under when it was seen and what it stands under now, if they differ. */
export function changeOfSubject(seen: Identity, element: Element): [string, string] | undefined {
  if (seen.route !== route()) return [seen.route, route()];
  if (seen.depth || seen.row.length) return undefined;
  const contexts = currentContexts();
  const caption = seen.captioned ? nearbyOf(element, contexts.visibility) : undefined;
  if (caption?.formal && steadyPart(caption.text) !== steadyPart(seen.nearby)) return [seen.nearby, caption.text];
  const asked = contexts.dialogTextOf(element);
  if (!seen.question.every((text) => asked.some((each) => steadyPart(each) === steadyPart(text))))
    return [seen.question.join(" "), asked.slice(0, QUESTION_PIECES).join(" ")];
  const section = contexts.sectionOf(element);
  return seen.section && section && steadyPart(seen.section) !== steadyPart(section)
    ? [seen.section, section]
    : undefined;
}
