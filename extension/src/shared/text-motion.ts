// Where a caret goes in plain text.

const GRAPHEMES = new Intl.Segmenter();
const WORD_AHEAD = /^\s*(?:[\p{L}\p{N}\p{M}_]+|[^\p{L}\p{N}\p{M}_\s]+)?/u;
const WORD_BEHIND = /(?<=((?:[\p{L}\p{N}\p{M}_]+|[^\p{L}\p{N}\p{M}_\s]+)?\s*))/uy;

export type Measure = (text: string) => number;

export function pastCharacter(text: string, at: number, forward: boolean): number {
  const passed = GRAPHEMES.segment(text).containing(forward ? at : at - 1);
  return passed ? passed.index + (forward ? passed.segment.length : 0) : at;
}

export function pastWord(text: string, at: number, forward: boolean): number {
  if (forward) return at + (WORD_AHEAD.exec(text.slice(at))?.[0].length ?? 0);
  WORD_BEHIND.lastIndex = at;
  return at - (WORD_BEHIND.exec(text)?.[1]?.length ?? 0);
}

interface Line {
  start: number;
  end: number;
}

export function paragraphAt(text: string, at: number): Line {
  const end = text.indexOf("\n", at);
  return { start: at && text.lastIndexOf("\n", at - 1) + 1, end: end < 0 ? text.length : end };
}

/** The furthest place in a line that is nearest to that distance from its start. */
export function placeAt(text: string, { start, end }: Line, x: number, measure: Measure): number {
  let reached = 0;
  for (const { index, segment } of GRAPHEMES.segment(text.slice(start, end))) {
    const width = measure(segment);
    if (reached + width / 2 > x) return start + index;
    reached += width;
  }
  return end;
}

/** The line that a place is drawn in. Lines break after spaces and hyphens, or else within a word that is too long. */
export function lineAt(text: string, at: number, width: number, measure: Measure): Line {
  const paragraph = paragraphAt(text, at);
  let { start } = paragraph;
  for (const { 0: word, index } of text.slice(start, paragraph.end).matchAll(/[^\s-]*-*\s*/g)) {
    const from = paragraph.start + index;
    const to = from + word.trimEnd().length;
    while (to > start && measure(text.slice(start, to)) > width) {
      const fitting = () => placeAt(text, { start, end: to }, width - measure("n") / 2, measure);
      const next = from > start ? from : Math.max(fitting(), pastCharacter(text, start, true));
      if (next >= to) break;
      // The caret at a break is drawn in the next line, so this one ends before its last character.
      if (next > at) return { start, end: pastCharacter(text, next, false) };
      start = next;
    }
  }
  return { start, end: paragraph.end };
}
