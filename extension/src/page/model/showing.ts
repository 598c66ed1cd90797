// Gives refs to the elements that a reply is about to show. Nothing is recorded until the worker
// says which of them the agent really saw.
import { clip } from "../../shared/text";
import { columnOf } from "../naming/place";
import { documentToken } from "../token";
import { Contexts } from "./context";
import { type Identified, identify, likenessOf } from "./identity";
import { takesValue } from "./label";
import { ledgerOf } from "./ledger";

const CONTEXT_LENGTH = 60;

export interface Shown {
  /** The showing and its place there, by which the worker confirms it. */
  showing: string;
  index: number;
  /** 0 if it needs a new number. */
  ref: number;
  /** Whether the ledger already has it just as it is. */
  current: boolean;
}

export interface Described extends Shown {
  label: string;
  context: string;
  repeats: boolean;
}

export interface Draft extends Identified {
  /** Whether another of the showing has its label, and whether one cannot be told from it at all. */
  repeats: boolean;
  ambiguous: boolean;
}

/** Until the worker confirms it, or the next one. */
let latest: { showing: string; items: Draft[] } | undefined;

/** The groups of two or more that have one key. */
const groupsOf = (items: Draft[], keyOf: (draft: Draft) => unknown): Draft[][] =>
  [...Map.groupBy(items, keyOf).values()].filter((group) => group.length > 1);

export const show = (run: string, elements: Element[]): Described[] =>
  showDrafts(run, draftsOf(elements, new Contexts()));

/** Identifies the elements, each by as much as it takes to tell it from the others. */
export function draftsOf(elements: Element[], contexts: Contexts): Draft[] {
  const items: Draft[] = elements.map((element) => ({
    ambiguous: false,
    repeats: false,
    ...identify(element, contexts),
  }));
  for (const draft of groupsOf(items, ({ identity }) => identity.label || identity.role).flat()) {
    draft.repeats = true;
    draft.identity.tie = "row";
    if (!draft.row) Object.assign(draft, identify(draft.element, contexts, true));
  }
  const alike = groupsOf(items, (draft) => likenessOf(draft.identity)).flat();
  const inSection = ({ identity }: Draft) => `${likenessOf(identity)}\n${identity.section}`;
  for (const draft of groupsOf(alike, inSection).flat()) {
    if (draft.identity.depth) Object.assign(draft, identify(draft.element, contexts, true));
  }
  for (const { identity } of alike) identity.bySection = true;
  for (const draft of groupsOf(alike, inSection).flat()) draft.ambiguous = true;
  return items;
}

export function showDrafts(run: string, items: Draft[]): Described[] {
  const contexts = new Contexts();
  const showing = `${documentToken}:${Math.random()}`;
  latest = { showing, items };
  const ledger = ledgerOf(run);
  const contextOf = contextWriter(items);
  const places = placesInRows(items, contextOf);
  return items.map((draft, index) => {
    const { label, source, nearby, place, repeats } = draft.identity;
    // A label that the page wrote stays as it is.
    const [inLabel, inContext] = source === "words" ? ["", places.get(draft)] : [places.get(draft), ""];
    return {
      showing,
      index,
      ...ledger.known(draft.element, draft, draft.ambiguous, contexts),
      label: [label, inLabel].filter(Boolean).join(" "),
      context: [contextOf(draft), inContext].filter(Boolean).join(", "),
      repeats:
        repeats || draft.repeats || (nearby !== "" && (!place.shared || !place.index || takesValue(draft.element))),
    };
  });
}

/** For controls of one row that would read the same: the column of each, or else its turn. */
function placesInRows(items: Draft[], contextOf: (draft: Draft) => string): Map<Draft, string> {
  const places = new Map<Draft, string>();
  const repeated = items.filter(
    ({ repeats, identity }) => repeats && !(identity.role === "link" && identity.source === "words"),
  );
  const rowOf = ({ row, element }: Draft) => (row && !row.reread ? row.element : element.parentElement);
  const wordsOf = (draft: Draft) => `${draft.identity.role}\n${draft.identity.label}\n${contextOf(draft)}`;
  for (const alike of groupsOf(repeated, rowOf).flatMap((row) => groupsOf(row, wordsOf))) {
    const columns = alike.map(({ element }) => columnOf(element));
    const telling = new Set(columns.filter(Boolean)).size === alike.length;
    for (const [index, draft] of alike.entries())
      places.set(draft, (telling && columns[index]) || `${index + 1} of ${alike.length}`);
  }
  return places;
}

/** Contexts are cut short, unless that would leave two of one label reading the same. */
function contextWriter(items: Draft[]): (draft: Draft) => string {
  const byNearby = Map.groupBy(items, ({ identity }) => identity.nearby);
  const inRow = Map.groupBy(items, ({ row }) => row?.element);
  const partsOf = (draft: Draft): string[] => {
    const { nearby, captioned, captions, row, values, section, bySection, item } = draft.identity;
    const alone = byNearby.get(nearby)?.length === 1;
    // A caption that no other control has says all, unless it is one cell of a record.
    if (nearby && alone && !bySection && (!item || (captioned && row[0] === nearby))) return [nearby];
    const isRival = (other: Draft) => other.identity.label === draft.identity.label && other.identity.nearby !== nearby;
    const shares = nearby && draft.row && inRow.get(draft.row.element)?.some(isRival);
    const caption = !row.length || shares || (captioned && !row.join(" ").includes(nearby)) ? nearby : "";
    const rest = [...captions, ...row.filter((text) => text !== caption), values ?? ""].filter(Boolean);
    return [
      bySection || !(rest.length || caption) ? section : "",
      caption && rest.length ? `${caption.replace(/:$/, "")}:` : caption,
      ...rest,
    ].filter(Boolean);
  };
  const short = (draft: Draft): string => clip(partsOf(draft).join(" "), CONTEXT_LENGTH);
  const written = new Map<Draft, string>();
  for (const group of groupsOf(items, (draft) => `${draft.identity.label}\n${short(draft)}`)) {
    const wholes = group.map((draft) =>
      [...partsOf(draft), ...(draft.identity.values ? [] : draft.identity.entries)].join(" "),
    );
    for (const [index, draft] of group.entries()) written.set(draft, withDifference(wholes[index] ?? "", wholes));
  }
  return (draft) => written.get(draft) ?? short(draft);
}

/** The text's beginning, and the place where it parts from the one most like it. */
function withDifference(text: string, all: string[]): string {
  const sharedWith = (other: string): number => {
    let length = 0;
    while (length < text.length && text[length] === other[length]) length++;
    return length;
  };
  const shared = Math.max(0, ...all.filter((other) => other !== text).map(sharedWith));
  const from = text.lastIndexOf(" ", shared) + 1;
  return from <= CONTEXT_LENGTH
    ? clip(text, shared ? Math.max(from + CONTEXT_LENGTH, shared + 10) : CONTEXT_LENGTH)
    : `${clip(text, CONTEXT_LENGTH)} ${clip(text.slice(from), Math.max(CONTEXT_LENGTH, shared - from + 10))}`;
}

/** Records the refs that the agent was shown, as pairs of index and number. */
export function confirmShown(run: string, showing: string, refs: [number, number][]): void {
  const items = latest?.showing === showing ? latest.items : undefined;
  latest = undefined;
  for (const [index, ref] of refs) {
    const draft = items?.[index];
    if (draft) ledgerOf(run).record(ref, draft.element, draft.identity, draft.ambiguous);
  }
}
