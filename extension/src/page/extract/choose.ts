// Picks the list that an op means.
import { Failure } from "../../shared/failure";
import { clip, quote } from "../../shared/text";
import { contains, isRendered } from "../dom";
import { pageRoot } from "../read/walk";
import { lastingSelector } from "../selectors/lasting";
import { queryAll } from "../selectors/query";
import { type Candidate, candidatesIn, heaviest, matchedRows } from "./find";
import type { Likeness } from "./source";

const MOST_OTHERS = 3;

/** How a list is found again on a later page. */
export interface Address extends Likeness {
  /** Which of those that are alike: in what the op names, and in the page, where a ref does not last. */
  place: number;
  placeInPage: number;
  /** Whether the op's selector matched its rows, or something that holds it. */
  named: "rows" | "holder" | undefined;
}

export interface Choice {
  candidate: Candidate;
  address: Address;
  /** Words on the lists that might as well have been meant. */
  others?: string | undefined;
}

const isLike = (a: Likeness, b: Likeness): boolean => a.kind === b.kind && a.key === b.key;

function choiceOf(candidate: Candidate | undefined, among: Candidate[], named: Address["named"]): Choice | undefined {
  if (!candidate) return undefined;
  const { kind, key, source, weight } = candidate;
  const place = among.filter((each) => isLike(each, candidate)).indexOf(candidate);
  const isApart = ({ source: { root } }: Candidate) => !contains(root, source.root) && !contains(source.root, root);
  const others = among
    .filter((each) => isApart(each) && each.weight > weight * (each.kind === "list" ? 0.5 : 0.05))
    .sort((a, b) => b.weight - a.weight);
  const listed = others.slice(0, MOST_OTHERS).map((each) => quote(clip(lastingSelector(each.source.root) ?? "", 200)));
  const more = others.length > MOST_OTHERS ? ` and ${others.length - MOST_OTHERS} more` : "";
  return {
    candidate,
    address: { kind, key, place, placeInPage: place, named },
    others: others.length ? `it is the largest; for another, name ${listed.join(", ")}${more}` : undefined,
  };
}

/** `selector` is the part of the op's own that applies in this frame, and `element` its first match. */
export function choose(element?: Element, selector?: string, address?: Address): Choice | undefined {
  const matches = () => (selector ? queryAll(selector) : []);
  const count = matches().filter(isRendered).length;
  if (address ? address.named === "rows" : count > 1) {
    const rows = matchedRows(matches);
    if (!rows && count)
      throw new Failure("ambiguous", `${quote(selector ?? "")} matches ${count} tables; add >> nth=0`);
    return choiceOf(rows, rows ? [rows] : [], "rows");
  }
  const page = pageRoot();
  if (!page) return undefined;
  if (address) {
    const scope = (address.named && element) || page;
    const all = candidatesIn(scope, address);
    const alike = all.filter((each) => isLike(each, address));
    // What the op names may have changed its head, which its columns then show.
    const same = scope === page ? alike[address.placeInPage] : (alike[address.place] ?? heaviest(all));
    return same && { candidate: same, address };
  }
  const inside = candidatesIn(element ?? page);
  const around = element ? candidatesIn(page) : [];
  const holder = element && heaviest(around.filter((each) => each.holds(element) && each.source.root !== element));
  const own = heaviest(inside);
  // A row's own cells are alike too.
  const isRow =
    holder && holder.kind !== "list" && own?.kind === "list" && element.matches("tr,[role=row],[role=rowgroup]");
  if (own && !isRow) {
    const choice = choiceOf(own, inside, element && "holder");
    const alike = around.filter((each) => isLike(each, own));
    if (choice && element)
      choice.address.placeInPage = alike.findIndex(({ source }) => source.root === own.source.root);
    return choice;
  }
  const choice = choiceOf(holder, around, undefined);
  return choice && { ...choice, others: undefined };
}
