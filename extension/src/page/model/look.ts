// This frame's part of the element table.

import { type Box, intersect, isEmpty, type Point, plainBox } from "../../shared/geometry";
import { clip, fold } from "../../shared/text";
import { type FrameFacts, frameFacts, isOverlaid } from "../frames";
import type { Opening } from "../sight/room";
import { scrollOf, viewport } from "../sight/screen";
import { stillness } from "../watch/mutations";
import { gistOf, type RankedLine } from "./gist";
import { linesHolding } from "./lines";
import { type Asking, askAbout, learn } from "./listeners";
import { rangeOf } from "./scrolling";
import { walkMentioning } from "./search";
import { type Described, showDrafts } from "./showing";
import { type Listed, type Place, type Study, study } from "./study";
import { survey } from "./survey";
import { conditionsOf, flagsOf, holdingsOf } from "./values";
import { forgetWalk, textsInView, type Walk, walk } from "./walk";

/** A page of fewer elements is walked in about a millisecond. */
const SLIGHT_PAGE = 100;

/** A hit test costs in proportion to the frames. More than these are small, and have fewer controls than corners. */
const MOST_PROBED_FRAMES = 16;

export interface Row extends Described {
  /** The kind and its flags. */
  kind: string;
  holdings: string;
  conditions: string;
  place: Place;
  covered: boolean;
  draggable: boolean;
  box: Box;
  point?: Point | undefined;
}

export interface LookOptions extends Asking {
  view?: Box | undefined;
  opening?: Opening | undefined;
  find?: string | undefined;
  /** All of the text in view, or what the rows leave untold. */
  text?: boolean | "gist" | undefined;
  /** Lets the last study be repeated if nothing has stirred. The worker then checks for what cannot be heard here. */
  again?: boolean;
}

export interface ChildFrame extends FrameFacts {
  /** Whether something may lie over a part of it, so that each of its controls must be tested here too. */
  overlaid: boolean;
  opening: Opening | undefined;
}

interface Look {
  items: (Row | ChildFrame)[];
  more: number;
  lists: string[];
  scroll: [number, number];
  lines: RankedLine[];
  repeated: boolean;
  slight: boolean;
}

/** The latest walk, with its study unless the look stopped to have listeners looked up. Until the next look. */
let last: { walked: Walk; find: string; state: string | undefined; studied?: Study } | undefined;

/** A box in a shadow root scrolls unheard, and without new styles or layout. */
function stateOf({ clippers }: Walk): string | undefined {
  const still = stillness();
  return still && [still, location.href, ...clippers.flatMap((box) => [box.scrollLeft, box.scrollTop])].join();
}

const unstirred = (find: string) =>
  last?.find === find && last.state && last.state === stateOf(last.walked) ? last : undefined;

/** The view as it is. `asSeen` is the worker's word that styles and layout are as they were at the last look. */
export const walkAsSeen = (asSeen: boolean): Walk => (asSeen && unstirred("")?.walked) || walk();

/** The frame's rows, or the number of roots whose listeners must be looked up first. */
export function look(run: string, options: LookOptions): Look | number {
  const { view, opening, heard, again, ask } = options;
  const find = fold(options.find ?? "");
  const kept = heard || again ? unstirred(find) : undefined;
  if (again && ask === "new" && kept?.studied) return { ...tell(run, kept.studied, options), repeated: true };

  if (heard) learn(heard);
  const walked =
    (heard && kept?.walked) ||
    (find ? { ...walkMentioning(find.split(" "), opening), view: view ?? viewport() } : walk({ view, opening }));
  forgetWalk();
  last = { walked, find, state: stateOf(walked) };
  const { found, unsure } = survey(walked, Boolean(find));
  const roots = askAbout(find ? unsure.slice(0, 3000) : unsure, options);
  if (roots) return roots;
  last.studied = study(walked, found, find);
  return { ...tell(run, last.studied, options), repeated: false };
}

export function forgetLook(): void {
  last = undefined;
}

function tell(
  run: string,
  { walked, items, drafts, more, lists, scroller }: Study,
  { text }: LookOptions,
): Omit<Look, "repeated"> {
  const described = showDrafts(run, drafts);
  const inFrame = intersect(walked.view, viewport());
  const labels = new Map<Element, string>();
  const crowded = items.filter((item) => "frame" in item).length > MOST_PROBED_FRAMES;
  const told = items.map((item) => {
    if ("frame" in item) {
      const facts = frameFacts(item.frame, item.clip);
      return { ...facts, overlaid: crowded || isOverlaid(item.frame, facts.box), opening: item.opening };
    }
    const row = rowOf(item, described.shift() as Described, inFrame);
    labels.set(item.element, row.label);
    return row;
  });
  const lines = text === true ? linesHolding(textsInView(walked)).map((line) => ({ text: line.text, rank: 0 })) : [];
  return {
    items: told,
    more,
    lists,
    slight: document.getElementsByTagName("*").item(SLIGHT_PAGE) === null,
    scroll: scroller ? [Math.round(scrollOf(scroller).y), rangeOf(scroller, "y")] : [0, 0],
    lines: text === "gist" ? gistOf(walked, labels) : lines,
  };
}

function rowOf(control: Listed, described: Described, inFrame: Box): Row {
  const { place, reach } = control;
  const visible = intersect(inFrame, control.clip);
  // A sliver at the edge of the view may offer no point to test; that is no cover.
  const covered = reach !== undefined && !reach.point && reach.cover !== null && !control.surface.contains(reach.cover);
  return {
    ...described,
    label: clip(described.label, 160),
    kind: control.kind + flagsOf(control.element),
    holdings: holdingsOf(control, described.label),
    conditions: conditionsOf(control),
    place,
    covered,
    draggable: control.draggable,
    box: plainBox(isEmpty(intersect(control.rect, visible)) ? control.rect : intersect(control.rect, visible)),
    point: reach?.point,
  };
}
