// Finds the tables, grids and lists of like cards in a part of the page, and weighs them.

import { cached } from "../../shared/cached";
import { squash } from "../../shared/text";
import { TABLES } from "../aria/role";
import { ancestorsOf, childrenOf, closest, contains, isElement, isRendered, isText, parentOf } from "../dom";
import { GRIDS, kindOf, numberIn } from "../read/grid";
import { drawsChildren } from "../read/order";
import { Cards, cardsLike, shapeOf } from "./cards";
import { stepOf } from "./fields";
import type { Likeness, Source } from "./source";
import { Table } from "./table";
import { isHeader, rowsIn } from "./table-rows";

const MOST_SAMPLES = 8;
const MOST_WEIGHED = 40;
const MOST_PIECES = 40;
const NO_CARDS = /^(p|br|h\d|b|i|em|strong|code|td|th|dt|dd|option|svg|pre|label)\./;
const FURNITURE = "nav,header,footer,aside,[role=navigation],[role=menu],[role=tablist],[role=toolbar]";

export interface Candidate extends Likeness {
  source: Source;
  weight: number;
  /** Whether an element is one of its rows, or in one. */
  holds(element: Element): boolean;
}

/** How much an element says, and in how many pieces. */
interface Bulk {
  characters: number;
  pieces: number;
  grid: boolean;
}

/** The elements that one way of tags and classes leads to. */
interface Kin {
  step: string;
  outer: Kin | undefined;
  inner: Map<string, Kin>;
  members: (Bulk & { element: Element })[];
  /** Whether any two of them share a parent. */
  repeats: boolean;
}

const newKin = (step: string, outer?: Kin): Kin => ({ step, outer, inner: new Map(), members: [], repeats: false });
const prominence = (element: Element): number => (closest(element, (at) => at.matches(FURNITURE)) ? 0.1 : 1);

/** A table that is mostly another one only lays the page out. */
function tableAt(element: Element): Candidate | undefined {
  if (!GRIDS.has(kindOf(element))) return undefined;
  const length = (each: Element) => each.textContent?.replace(/\s+/g, "").length ?? 0;
  const own = length(element);
  const nested = element.localName === "table" ? [...element.querySelectorAll("table")] : [];
  if (nested.some((inner) => length(inner) > own * 0.6)) return undefined;
  const rows = rowsIn(element);
  const [first] = rows;
  if (!first) return undefined;
  const undrawn = Math.max(1, numberIn(element, "aria-rowcount") / rows.length);
  const source = new Table(element);
  return {
    source,
    kind: source.kind,
    key: isHeader(first) ? squash(first.textContent ?? "").slice(0, 20) : stepOf(element),
    weight: (own + rows.length) * (rows.length > 1 ? 4 : 0.1) * undrawn * prominence(element),
    holds: (inner) => contains(element, inner),
  };
}

function listOf(kin: Kin, weight: number): Candidate {
  const members = kin.members.map(({ element }) => element);
  const model = members[members.length >> 1] as Element;
  const [first, last] = [members[0], members.at(-1)] as [Element, Element];
  const root = closest(parentOf(first) ?? first, (at) => contains(at, last)) ?? first;
  const between = [...ancestorsOf(model)].slice(1);
  const way = between.slice(0, between.indexOf(root)).reverse().map(stepOf);
  const shapes = members.slice(0, MOST_SAMPLES).map(shapeOf);
  const shape = shapeOf(model);
  const alike = shapes.map((each) => (each.intersection(shape).size + 1) / (each.union(shape).size + 1));
  const cards = cardsLike(root, way, model);
  return {
    source: new Cards(root, cards),
    kind: "list",
    key: keyOf(kin),
    weight: (weight * prominence(root) * alike.reduce((sum, each) => sum + each)) / alike.length,
    holds: (inner) => cards().some((card) => contains(card, inner)),
  };
}

const keyOf = ({ step, outer }: Kin): string => [outer?.outer?.step, outer?.step, step].join(" ");

/** Cards weigh a little more than the rows that they are laid out in, and much more than their own fields. */
function weightOf({ step, members, repeats }: Kin): number {
  if (!repeats || NO_CARDS.test(step) || members.some(({ grid }) => grid)) return 0;
  const total = (part: "characters" | "pieces") => members.reduce((sum, member) => sum + member[part], 0);
  const largest = members.reduce((most, { characters }) => Math.max(most, characters), 0);
  const even = largest < total("characters") * (members.length > 2 ? 0.7 : 0.8);
  const pieces = total("pieces") / members.length;
  // Lone words are fields, and what has very many parts is a section of a document.
  const built = pieces > MOST_PIECES ? 0.01 : pieces > 1.3 ? 1 : 0.3;
  return total("characters") * members.length ** 0.1 * built * (even ? 1 : 0.1) * (members.length > 2 ? 1 : 0.5);
}

/** In the page's order within each kind. `like` is wanted even if it has but one card. */
export function candidatesIn(scope: Element, like?: Likeness): Candidate[] {
  const tables: Candidate[] = [];
  const kins: Kin[] = [];
  const visit = (element: Element, kin: Kin): Bulk => {
    const table = tableAt(element);
    if (table) return { characters: 0, pieces: 0, grid: tables.push(table) > 0 && table.weight > 400 };
    const bulk = { characters: 0, pieces: 0, grid: false };
    const met = new Set<Kin>();
    for (const node of drawsChildren(element) ? childrenOf(element) : []) {
      if (isText(node) && node.data.trim()) {
        bulk.characters += node.data.trim().length;
        bulk.pieces++;
      }
      if (!isElement(node) || !isRendered(node)) continue;
      const step = stepOf(node);
      const next = cached(kin.inner, step, () => newKin(step, kin));
      const inner = visit(node, next);
      bulk.characters += inner.characters;
      bulk.pieces += inner.pieces;
      bulk.grid ||= inner.grid;
      if (!inner.characters) continue;
      if (next.members.push({ ...inner, element: node }) === 1) kins.push(next);
      next.repeats ||= met.has(next);
      met.add(next);
    }
    return bulk;
  };
  const stepAt = (element: Element | null) => (!element || element === document.body ? "" : stepOf(element));
  visit(scope, newKin(stepAt(scope), newKin(scope === document.body ? "" : stepAt(parentOf(scope)))));
  const lists = kins
    .map((kin) => ({ kin, weight: weightOf(kin) || Number(like?.key === keyOf(kin)) }))
    .filter(({ kin, weight }) => weight > 0 && (!like || like.key === keyOf(kin)))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MOST_WEIGHED)
    .map(({ kin, weight }) => listOf(kin, weight));
  return [...tables, ...lists];
}

export const heaviest = (candidates: Candidate[]): Candidate | undefined =>
  candidates.reduce<Candidate | undefined>(
    (best, each) => (best && best.weight >= each.weight ? best : each),
    undefined,
  );

/** The rows that a selector matches, unless it matches whole tables. */
export function matchedRows(matches: () => Element[]): Candidate | undefined {
  const rows = matches().filter(isRendered);
  const [first] = rows;
  if (!first || rows.some((row) => row.matches(TABLES))) return undefined;
  const root = closest(parentOf(first) ?? first, (at) => contains(at, rows.at(-1) as Element)) ?? first;
  return { source: new Cards(root, matches), kind: "list", key: "", weight: rows.length, holds: () => false };
}
