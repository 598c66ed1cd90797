// Picks the sections and paragraphs that answer a search. Nothing here touches the DOM.

import { fold } from "../../shared/text";
import { type Block, TERM_LEVEL } from "./block";

interface Passage {
  blocks: Block[];
  /** Whether it is a section whose heading names what was asked for. */
  named: boolean;
}

const plain = (text: string): string => fold(text.replaceAll("<br>", " ").replace(/`|\*\*|^#+ /g, ""));
const isWordCharacter = (character: string | undefined): boolean => /[\p{L}\p{N}_]/u.test(character ?? "");

function hasWhole(text: string, phrase: string): boolean {
  for (let at = text.indexOf(phrase); at >= 0; at = text.indexOf(phrase, at + 1)) {
    if (!isWordCharacter(text[at - 1]) && !isWordCharacter(text[at + phrase.length])) return true;
  }
  return false;
}

const RANK = { title: 0, inTitle: 1, inText: 2, partOfTitle: 3, partOfText: 4, scattered: 5 };

function rank(block: Block, phrase: string, words: string[]): number | undefined {
  if (block.kind === "note") return undefined;
  const text = plain(block.text);
  if (!text.includes(phrase)) return words.every((word) => text.includes(word)) ? RANK.scattered : undefined;
  if (!block.level) return hasWhole(text, phrase) ? RANK.inText : RANK.partOfText;
  if (text === phrase) return RANK.title;
  return hasWhole(text, phrase) ? RANK.inTitle : RANK.partOfTitle;
}

/** The passages that match, best first. Blocks with only the separate words count when none has the phrase. */
export function findPassages(blocks: Block[], find: string): Passage[] {
  const phrase = plain(find);
  const words = phrase.split(" ");
  const hits = blocks
    .flatMap((block, index) => {
      const score = rank(block, phrase, words);
      return score === undefined ? [] : { block, index, score };
    })
    .sort((a, b) => a.score - b.score);
  const scatteredOnly = hits[0]?.score === RANK.scattered;

  const contexts = contextsOf(blocks);
  const given = new Set<Block>();
  const passages: Passage[] = [];
  let previous: Block[] = [];
  for (const { block, index, score } of hits) {
    if (given.has(block) || (score === RANK.scattered && !scatteredOnly)) continue;
    const body = block.level ? blocks.slice(index, sectionEnd(blocks, index, block.level)) : [block];
    const context = block.level ? [] : (contexts[index] ?? []);
    // An item that is taken out of its list has no depth to show.
    const alone = block.kind === "item" ? { ...block, text: block.text.trimStart() } : block;
    const fresh = block.level ? body.filter((part) => !given.has(part)) : [alone];
    passages.push({
      blocks: [...context.filter((part) => !previous.includes(part)), ...fresh],
      named: score <= RANK.inTitle,
    });
    for (const part of body) given.add(part);
    previous = context;
  }
  return passages;
}

/** Whether the block has all the words, as every block that matches does. */
export const mentions = (block: Block, find: string): boolean =>
  rank(block, plain(find), plain(find).split(" ")) !== undefined;

/** Whether a block that follows a section of this level continues it. */
export const isInSection = (block: Block, level: number): boolean =>
  level >= TERM_LEVEL ? (block.under ?? 0) >= level : (block.level ?? Number.POSITIVE_INFINITY) > level;

function sectionEnd(blocks: Block[], start: number, level: number): number {
  let end = start + 1;
  while (end < blocks.length && isInSection(blocks[end] as Block, level)) end++;
  return end;
}

/** For each block, what says where it stands: its heading or term, and its table's note and header. */
function contextsOf(blocks: Block[]): Block[][] {
  const terms = new Map<number, Block>();
  let heading: Block | undefined;
  let header: Block | undefined;
  let note: Block | undefined;
  return blocks.map((block, index) => {
    if (block.level !== undefined && block.level >= TERM_LEVEL) terms.set(block.level, block);
    else if (block.level !== undefined) heading = block.level ? block : undefined;
    if (block.kind !== "row") header = block.kind === "header" ? block : undefined;
    if (block.kind === "note") note = block;
    else if (block.kind !== "row" && blocks[index - 1] !== note) note = undefined;
    return [terms.get(block.under ?? 0) ?? heading, note, header].filter(
      (part): part is Block => !!part && part !== block,
    );
  });
}
