// Finds elements by the text that a person sees in them.

import { fold } from "../../shared/text";
import { parentOf } from "../dom";
import { TextSearch } from "../read/search";
import { passageAround, textOf } from "../read/text";

/** The innermost shown elements that bear the text. If it is the whole text of some, only those. */
export function elementsWithText(text: string): Element[] {
  const bearers = bearersOf(new TextSearch(), text);
  const exact = bearers.filter((bearer) => bearer.exact);
  return (exact.length ? exact : bearers).map(({ element }) => element);
}

/** The innermost shown elements that bear the text, looking no further once there are `most`. */
export function bearersOf(
  search: TextSearch,
  text: string,
  most = Number.POSITIVE_INFINITY,
): { element: Element; exact: boolean }[] {
  const wanted = fold(text);
  const [rarest] = search.wordsByRarity(wanted);
  if (!rarest?.count) return [];

  const { visibility } = search;
  const bearers = new Map<Element, string>();
  const tried = new Set<Element>();
  for (const holder of search.shownHolders(rarest.word)) {
    if (bearers.size >= most) break;
    for (let at: Element | null = holder; at && !tried.has(at); at = parentOf(at)) {
      tried.add(at);
      const own = fold(textOf(at, { visibility }));
      if (own.includes(wanted)) bearers.set(at, own);
      if (bearers.has(at) || !fold(passageAround(at, wanted.length, visibility).text).includes(wanted)) break;
    }
  }

  const outer = new Set<Element>();
  for (const bearer of bearers.keys()) {
    for (let at = parentOf(bearer); at && !outer.has(at); at = parentOf(at)) outer.add(at);
  }
  return [...bearers]
    .filter(([element]) => !outer.has(element))
    .map(([element, own]) => ({ element, exact: own === wanted }));
}
