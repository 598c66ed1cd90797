// Finds elements by the text that a person sees in them.

import { fold } from "../../shared/text";
import { parentOf, withAncestors } from "../dom";
import type { TextSearch } from "../read/search";
import { passageAround, textOf } from "../read/text";

/** The innermost shown elements that bear the text, and pass `bears`, looking no further once there are `most`. */
export function bearersOf(
  search: TextSearch,
  text: string,
  most: number,
  bears: (element: Element) => boolean = () => true,
): Element[] {
  const wanted = fold(text);
  const [rarest] = search.wordsByRarity(wanted);
  if (!rarest?.count) return [];

  const { visibility } = search;
  const bearers = new Set<Element>();
  const tried = new Set<Element>();
  for (const holder of search.shownHolders(rarest.word)) {
    if (bearers.size >= most) break;
    for (let at: Element | null = holder; at && !tried.has(at); at = parentOf(at)) {
      tried.add(at);
      if (fold(textOf(at, { visibility })).includes(wanted) && bears(at)) bearers.add(at);
      if (bearers.has(at) || !fold(passageAround(at, wanted.length, visibility).text).includes(wanted)) break;
    }
  }

  const outer = withAncestors([...bearers].map(parentOf));
  return [...bearers].filter((element) => !outer.has(element));
}
