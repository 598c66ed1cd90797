// Whether the page shows a text, for assertions and waits.

import { clip, fold, squash } from "../../shared/text";
import { TextSearch, wordsOf } from "./search";
import { passageAround } from "./text";

const PASSAGE_MARGIN = 30;
const MAX_PASSAGE = 200;
/** How many words of a missing text, and places of each, are tried for a similar passage. */
const MAX_TRIES = 5;
const STEM_LENGTH = 4;

/** Searches all of this frame's shown text, whatever the case and spacing. What is typed in fields is not part of it. */
export function showsText(text: string): { found: boolean; nearest?: string } {
  const wanted = fold(text);
  const search = new TextSearch();
  const [rarest] = search.wordsByRarity(wanted);
  if (!rarest) return { found: false };
  for (const holder of search.shownHolders(rarest.word)) {
    if (fold(passageAround(holder, wanted.length, search.visibility).text).includes(wanted)) return { found: true };
  }
  const stems = wordsOf(wanted).map((word) => word.slice(0, STEM_LENGTH));
  return { found: false, nearest: similarPassage(search, wanted) ?? similarPassage(search, stems.join(" ")) };
}

/** The shown passage that has most of the phrase's words. */
function similarPassage(search: TextSearch, phrase: string): string | undefined {
  const words = search.wordsByRarity(phrase).filter(({ count }) => count > 0);
  const reach = Math.min(phrase.length, MAX_PASSAGE / 4) + PASSAGE_MARGIN;
  let best: { passage: string; score: number } | undefined;
  const anchors = new Set([search.longestPartOf(phrase), ...words.map(({ word }) => word)].filter(Boolean));
  for (const word of anchors.values().take(MAX_TRIES)) {
    for (const holder of search.shownHolders(word).take(MAX_TRIES)) {
      const around = squash(passageAround(holder, reach, search.visibility).text);
      const at = around.toLowerCase().indexOf(word);
      if (at < 0) continue;
      const passage = excerpt(around, at - reach, at + word.length + reach);
      const score = words.reduce((sum, other) => sum + (fold(passage).includes(other.word) ? other.word.length : 0), 0);
      if (score > (best?.score ?? 0)) best = { passage, score };
    }
  }
  return best?.passage;
}

function excerpt(text: string, from: number, to: number): string {
  const cut = text.slice(Math.max(0, from), to).toWellFormed();
  return clip(`${from > 0 ? "…" : ""}${cut.trim()}${to < text.length ? "…" : ""}`, MAX_PASSAGE);
}
