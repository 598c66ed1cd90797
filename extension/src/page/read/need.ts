// How much of a large page one read has to walk: as far as its reply reaches, or where its search could match.

import { HEADINGS, TABLES } from "../aria/role";
import { withAncestors } from "../dom";
import { lower } from "../selectors/scan";
import type { Block } from "./block";
import { isInSection, mentions } from "./find";
import { TextSearch } from "./search";
import { textOf } from "./text";

export type Zone = "main" | "margin" | "other";

export interface ProseRequest {
  find?: string | undefined;
  offset?: number | undefined;
  maxChars?: number;
  /** The handle of the one element to read. */
  root?: string | undefined;
  links?: boolean | undefined;
}

/** A page with fewer elements is always read whole. */
const LARGE_PAGE = 1500;
/** Read beyond the reply's end, so that no block in it is unfinished. */
const SLACK = 2000;
/** A word that is written more often than this, and than once in so many elements, is all over the page. */
const MOST_MENTIONS = 500;
const ELEMENTS_PER_MENTION = 10;
const MAIN = "main,[role=main]";
const ASIDE = "aside,nav,footer,[role=complementary],[role=navigation],[role=banner],[role=contentinfo]";
/** What may have text that a search of the source would not see, or a note on rows that are missing. */
const ALWAYS_READ = `iframe,frame,object,embed,progress,meter,${TABLES}`;
const VALUE_ATTRIBUTES = ["alt", "label", "aria-valuetext", "aria-valuenow"];
const VALUED = `[${VALUE_ATTRIBUTES.join("],[")}],textarea,input:not([type=checkbox],[type=radio])`;

export class Need {
  private readonly elements: HTMLCollection;
  private readonly large: boolean;
  private readonly written: Record<Zone, number> = { main: 0, margin: 0, other: 0 };
  private readonly hasMain: boolean;
  /** The length of leading text at which the walk may stop. */
  private enough = Number.POSITIVE_INFINITY;
  /** For a search, the elements that hold what it has to read. */
  private readonly holders: Set<Element> | undefined;
  /** For a search, the level of each zone's open section whose title matches. */
  private readonly sections = new Map<Zone, number>();

  constructor(
    private readonly request: ProseRequest,
    startsAtFragment: boolean,
    part?: Element,
  ) {
    const { find, offset } = request;
    const scope = part ?? document;
    this.elements = scope.getElementsByTagName("*");
    this.large = this.elements.length >= LARGE_PAGE && scope.getRootNode() === document;
    this.hasMain = part?.matches(MAIN) || scope.querySelector(MAIN) !== null;
    this.holders = this.large && find?.trim() ? holdersOf(find, this.elements.length) : undefined;
    if (offset !== undefined || !startsAtFragment) this.startAt(offset ?? 0);
  }

  private startAt(offset: number): void {
    const { find, maxChars } = this.request;
    if (this.large && maxChars && !find?.trim()) this.enough = offset + maxChars + SLACK;
  }

  private get leading(): Zone {
    return this.hasMain || this.written.main ? "main" : "other";
  }

  /** Call where the URL's fragment points. */
  meetFragment(zone: Zone): void {
    if (this.request.offset === undefined && zone === this.leading) this.startAt(this.written[zone]);
  }

  /** Main content that lies late in a shadow root does not lead, since a read that stops early would not know of it. */
  get acceptsMain(): boolean {
    return !this.large || this.leading === "main" || this.written.other < SLACK;
  }

  /** How many more characters are wanted of the zone. */
  room(zone: Zone): number {
    return zone === this.leading ? this.enough - this.written[zone] : Number.POSITIVE_INFINITY;
  }

  get met(): boolean {
    return this.written[this.leading] >= this.enough;
  }

  note(block: Block, zone: Zone): void {
    this.written[zone] += block.text.length;
    this.follow(block, zone);
  }

  /** Follows a search's sections. Call again for a block that has grown. */
  follow(block: Block, zone: Zone): void {
    if (!this.holders) return;
    const level = this.sections.get(zone);
    if (level && isInSection(block, level)) return;
    if (block.level && mentions(block, this.request.find ?? "")) this.sections.set(zone, block.level);
    else this.sections.delete(zone);
  }

  /** Whether a search can do without this block. */
  spares(element: Element): boolean {
    if (!this.holders || this.sections.size || this.holders.has(element)) return false;
    // A block in a shadow root may draw its host's text.
    return element.localName !== "dt" && element.getRootNode() === document;
  }

  /** About how many characters lie beyond the last element that was read, going by those before it. */
  unreadAfter(last: Element): number {
    let inPage = last;
    for (let root = last.getRootNode(); root instanceof ShadowRoot; root = inPage.getRootNode()) inPage = root.host;
    const place = Array.prototype.indexOf.call(this.elements, inPage) + 1;
    const { main, margin, other } = this.written;
    return Math.max(1, Math.round(((main + margin + other) * (this.elements.length - place)) / place));
  }
}

function holdersOf(phrase: string, elements: number): Set<Element> | undefined {
  const search = new TextSearch();
  // The marks that prose adds to a page's words, such as a tick, cannot be found in its source.
  const [rarest] = search.wordsByRarity(phrase.replace(/^\s*\d+\. |\(?\bimage:|\(mixed\)|<br>/gi, " "));
  const most = Math.max(MOST_MENTIONS, elements / ELEMENTS_PER_MENTION);
  if (!rarest || rarest.count > most || !/[\p{L}\p{N}]/u.test(rarest.word)) return undefined;
  const { word } = rarest;
  const holdsWord = (element: Element): boolean => {
    const stated = VALUE_ATTRIBUTES.map((name) => element.getAttribute(name));
    return lower([(element as HTMLInputElement).value, ...stated].join(" ")).includes(word);
  };
  const { scan } = search;
  const places = [
    ...search.shownHolders(word),
    ...scan.select(document, ALWAYS_READ),
    ...scan.select(document, VALUED).filter(holdsWord),
  ];
  return withAncestors([...places, ...headingsAbove(places, search)]);
}

/** The headings that a match at one of the places could be given under. */
function headingsAbove(places: Element[], { scan, visibility }: TextSearch): Element[] {
  const headings = scan.select(document, HEADINGS);
  if (scan.hasShadows(document)) return headings;
  // One descent meets both in their order. Comparing two positions would go through all the siblings between them.
  const [isPlace, isHeading, onTheWay] = [new Set(places), new Set(headings), withAncestors([...places, ...headings])];
  const above: Element[] = [];
  let passed: Element[] = [];
  const descend = (element: Element): void => {
    if (isPlace.has(element)) {
      const last = passed.findLastIndex((each) => !each.closest(ASIDE) && textOf(each, { limit: 1, visibility }));
      above.push(...passed.slice(Math.max(0, last)));
      passed = [];
    }
    if (isHeading.has(element)) passed.push(element);
    for (let child = element.firstElementChild; child; child = child.nextElementSibling)
      if (onTheWay.has(child)) descend(child);
  };
  descend(document.documentElement);
  return above;
}
