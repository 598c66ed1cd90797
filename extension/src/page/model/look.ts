// This frame's part of the element table.
import { type Box, gapBetween, intersect, isEmpty, overlaps, type Point, plainBox } from "../../shared/geometry";
import { clip, fold } from "../../shared/text";
import { parentOf } from "../dom";
import { type FrameFacts, frameFacts } from "../frames";
import { stillness } from "../watch/mutations";
import { Contexts } from "./context";
import { reachTester } from "./cover";
import type { Reach } from "./hit";
import { identify } from "./identity";
import { linesHolding } from "./lines";
import { type Asking, askAbout, learn } from "./listeners";
import { mainScroller, rangeOf, virtualLists } from "./scrolling";
import { walkMentioning } from "./search";
import { type Described, show } from "./showing";
import { type Control, type FrameSighting, isControl, survey } from "./survey";
import { conditionsOf, flagsOf, holdingsOf, valueIn } from "./values";
import { forgetWalk, isVisit, textsInView, type Visit, viewport, type Walk, walk } from "./walk";

const NEAREST_FEW = 6;
const MOST_FOUND = 400;

export type Place = "" | "above" | "below" | "boxed";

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
  find?: string | undefined;
  text?: boolean | undefined;
}

export interface Look {
  items: (Row | FrameFacts)[];
  more: number;
  lists: string[];
  scroll: [number, number];
  lines: string[];
}

/** The walk of a look that has stopped to have listeners looked up. */
let interrupted: { walked: Walk; still: string | undefined } | undefined;

function walkFor(find: string, { view, heard }: LookOptions): Walk {
  const earlier = interrupted;
  interrupted = undefined;
  if (heard && earlier?.still !== undefined && earlier.still === stillness()) return earlier.walked;
  return find ? { ...walkMentioning(find.split(" ")), view: view ?? viewport() } : walk({ view });
}

/** The frame's rows, or the number of roots whose listeners must be looked up first. */
export function look(run: string, options: LookOptions): Look | number {
  if (options.heard) learn(options.heard);
  const find = fold(options.find ?? "");
  const walked = walkFor(find, options);
  const { found, unsure } = survey(walked, Boolean(find));
  const roots = askAbout(find ? unsure.slice(0, 3000) : unsure, options);
  if (roots) {
    interrupted = { walked, still: stillness() };
    return roots;
  }

  const contexts = new Contexts();
  const reachable = found.filter(isControl).filter(reachability(walked.view));
  const wanted = find ? matching(reachable, find, contexts) : reachable;
  const listed = find ? wanted.slice(0, MOST_FOUND) : nearView(reachable, walked.view);
  const described = show(
    run,
    listed.map((control) => control.element),
    contexts,
  );
  const visible = intersect(walked.view, viewport());
  const reachOf = reachTester(
    walked,
    listed.filter((control) => !placeOf(control, walked.view)),
    visible,
  );
  forgetWalk();
  const rows = new Map(
    listed.map((control, index) => [
      control,
      rowOf(control, described[index] as Described, walked.view, visible, reachOf),
    ]),
  );
  const nearEnough = (sighting: FrameSighting) =>
    Boolean(find) || gapBetween(sighting.rect, walked.view) < 2 * innerHeight;
  const scroller = mainScroller(walked.scrollers, "y");
  return {
    items: found.flatMap<Row | FrameFacts>((item) =>
      isControl(item) ? (rows.get(item) ?? []) : nearEnough(item) ? frameFacts(item.frame, item.clip) : [],
    ),
    more: wanted.length - listed.length + (find ? 0 : walked.unvisited),
    lists: virtualLists(walked.scrollers, declaredLists(walked.root)),
    scroll: scroller ? [Math.round(scroller.scrollTop), rangeOf(scroller, "y")] : [0, 0],
    lines: options.text ? linesHolding(textsInView(walked)) : [],
  };
}

function placeOf({ rect, clip }: Control, view: Box): Place {
  if (overlaps(rect, intersect(view, clip)) && overlaps(view, clip)) return "";
  if (!overlaps(rect, clip)) return "boxed";
  return rect.bottom <= view.top ? "above" : rect.top >= view.bottom ? "below" : "boxed";
}

/** Tests whether scrolling could bring a control into view, which it cannot for a drawer slid off the screen. */
function reachability(view: Box): (control: Control) => boolean {
  const [x, y, screen, rightToLeft] = [scrollX, scrollY, viewport(), document.dir === "rtl"];
  const judged = new Map<Element, boolean>();
  const isFixedOffScreen = (at: Element | null): boolean => {
    if (!at) return false;
    const answer =
      judged.get(at) ??
      (getComputedStyle(at).position === "fixed"
        ? !overlaps(at.getBoundingClientRect(), screen)
        : isFixedOffScreen(parentOf(at)));
    judged.set(at, answer);
    return answer;
  };
  return (control) => {
    const { rect, clip, surface } = control;
    if (!placeOf(control, view)) return true;
    const inBox = !overlaps(rect, clip) || clip.right < 1e9;
    if (!inBox && (rect.bottom + y <= 0 || (rect.right + x <= 0 && !rightToLeft))) return false;
    return !isFixedOffScreen(surface);
  };
}

function nearView(controls: Control[], view: Box): Control[] {
  const gap = ({ rect, clip }: Control) => gapBetween(rect, overlaps(view, clip) ? intersect(view, clip) : view);
  const outside = controls.filter((control) => placeOf(control, view)).sort((a, b) => gap(a) - gap(b));
  const left = new Set(outside.slice(NEAREST_FEW));
  return controls.filter((control) => !left.has(control));
}

/** Controls that bear the whole phrase, or failing that all of its words. */
function matching(controls: Control[], phrase: string, contexts: Contexts): Control[] {
  const texts = controls.map((control) => {
    const { label, captions, row, values, repeats, section } = identify(control.element, contexts).identity;
    return fold(
      [label, valueIn(control), ...captions, ...row, values ?? "", repeats && !row.length ? section : ""].join(" "),
    );
  });
  const whole = controls.filter((_, index) => texts[index]?.includes(phrase));
  const words = phrase.split(" ");
  return whole.length ? whole : controls.filter((_, index) => words.every((word) => texts[index]?.includes(word)));
}

function rowOf(
  control: Control,
  described: Described,
  view: Box,
  inFrame: Box,
  reachOf: (control: Control) => Reach,
): Row {
  const place = placeOf(control, view);
  const visible = intersect(inFrame, control.clip);
  const reach = place ? undefined : reachOf(control);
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

function declaredLists(root: Visit): Element[] {
  const lists = new Set<Element>();
  const gather = ({ element, content }: Visit): void => {
    if (element.hasAttribute("aria-rowcount")) lists.add(element);
    else if (element.hasAttribute("aria-setsize") && element.parentElement) lists.add(element.parentElement);
    else for (const item of content) if (isVisit(item)) gather(item);
  };
  gather(root);
  return [...lists];
}
