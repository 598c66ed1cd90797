// What a picture must know of a frame: when it is drawn, and which parts of it must not be shown.
import { type Box, intersect, isEmpty, overlaps, plainBox } from "../../shared/geometry";
import { isPassword, masksText } from "../aria/state";
import { focusedElement } from "../dom";
import { type FrameFacts, frameFacts } from "../frames";
import { isFrame } from "../model/controls";
import { forgetWalk, visitsIn, walk } from "../model/walk";
import { Scan } from "../selectors/scan";
import { viewport } from "../sight/screen";
import { nextFrame } from "../watch/quiet";
import { Overrides } from "./overrides";
import { isPage, mainPart } from "./stage";

const ARRIVAL_MS = 1500;
const LONGEST_PRINT_MS = 60_000;

const inView = (element: Element): boolean => overlaps(element.getBoundingClientRect(), viewport());

/** Pictures load, and sections fade in, once they are scrolled to. */
function isArriving(): boolean {
  if (document.readyState === "loading") return true;
  if ([...document.images].some((image) => !image.complete && inView(image))) return true;
  return document.getAnimations().some(({ playState, effect }) => {
    const { target } = effect as KeyframeEffect;
    return (
      playState === "running" && Number(effect?.getComputedTiming().endTime) <= ARRIVAL_MS && target && inView(target)
    );
  });
}

async function arrived(): Promise<void> {
  const end = performance.now() + ARRIVAL_MS;
  // One frame tells the page of the scroll, and the next has its answer.
  await nextFrame();
  do await nextFrame();
  while (isArriving() && performance.now() < end);
}

const showsPassword = (element: Element): boolean =>
  element instanceof HTMLInputElement &&
  element.value !== "" &&
  isPassword(element) &&
  !masksText(getComputedStyle(element));

interface Scenery {
  /** The fields that show a password in the clear. */
  passwords: Box[];
  frames: FrameFacts[];
}

async function scenery(scrolled: boolean): Promise<Scenery> {
  if (scrolled) await arrived();
  forgetWalk();
  const visits = visitsIn(walk().root).filter(({ rect }) => overlaps(rect, viewport()));
  return {
    passwords: visits
      .filter(({ element, seen }) => showsPassword(element) && seen.shows)
      .map(({ rect, seen }) => plainBox(intersect(rect, seen.clip)))
      .filter((box) => !isEmpty(box)),
    frames: visits.flatMap(({ element, seen }) =>
      isFrame(element) && seen.shows ? frameFacts(element, seen.clip) : [],
    ),
  };
}

const unprinted = new Overrides();
let abandoned: number | undefined;
/** Hiding a field takes the focus from it. */
let unfocused: HTMLElement | undefined;

/** Returns whether the page's content is in a box or frame that scrolls, which a print cuts off. */
function beginPrint(): boolean {
  for (const field of new Scan().select(document, "input").filter(showsPassword)) {
    if (field === focusedElement()) unfocused = field as HTMLElement;
    unprinted.set(field, { visibility: "hidden" });
  }
  abandoned = setTimeout(endPrint, LONGEST_PRINT_MS);
  return window === top && !isPage(mainPart());
}

function endPrint(): void {
  clearTimeout(abandoned);
  unprinted.clear();
  unfocused?.focus({ preventScroll: true });
  unfocused = undefined;
}

export const sceneryCalls = { scenery, beginPrint, endPrint };
