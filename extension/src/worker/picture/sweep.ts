// Pictures an element or a whole page by scrolling it past the view. The page is laid out as a person has it, and
// what loads or draws only in view does so.
import type { StageView, Subject } from "../../page/picture/stage";
import { Failure } from "../../shared/failure";
import { type Box, boxOutward, heightOf, intersect, isEmpty, shifted, widthOf } from "../../shared/geometry";
import { waitUntil } from "../ops/settle";
import { skipFrame, TOP } from "../tab/frames";
import { ignore } from "../time";
import { screenOf } from "../view/gather";
import type { Work } from "../work";
import type { Layout, Piece } from "./compose";
import { type Shot, shoot, surveyScenery, type Taking } from "./shot";

const LONGEST_SIDE = 50_000;
const LONGEST_MS = 35_000;
const MOST_PASSES = 4;
const FRAME_LOAD_MS = 1500;
/** A page may grow by this much as it is scrolled, or double. One that grows more is a feed with no end. */
const MOST_GROWTH = 5000;

interface Aimed extends Subject {
  frame: number;
  name: string;
}

/** The stages of the subject's frame and of those around it, innermost first. */
class Stages {
  private frames: number[] = [];
  private readonly begun = new Set<number>();
  private scale = 1;
  /** Whether the subject is a part of the top page, and not that page itself. */
  boxed = false;

  constructor(private readonly work: Work) {}

  async begin({ frame, handle, whole }: Aimed): Promise<void> {
    const { frames } = this.work.tab;
    const begin = (at: number, subject: Subject) => {
      this.begun.add(at);
      return frames.call(at, "beginStage", subject);
    };
    if (whole) await frames.introduceAll();
    let [own, staging] = [frame, await begin(frame, { handle, whole })];
    for (let child = staging.inner?.frameId; child !== undefined; child = staging.inner?.frameId) {
      const inner = await begin(child, { whole: true }).catch(skipFrame);
      if (!inner) break;
      [own, staging] = [child, inner];
    }
    this.boxed = staging.boxed || own !== TOP;
    this.frames = await frames.chain(own);
    for (const { child, parent } of await frames.stepsOut(own)) {
      await frames.placeOf(child, parent);
      await begin(parent, { child });
    }
  }

  /** In the top viewport. `clear` puts what is pinned out of the way. */
  async view(clear: boolean): Promise<StageView> {
    const views = await Promise.all(this.frames.map((frame) => this.work.tab.frames.call(frame, "stageView", clear)));
    const whole = views.reduce((inner, outer) => ({
      ...outer,
      subject: boxOutward(inner.subject, outer.at),
      open: intersect(boxOutward(inner.open, outer.at), intersect(outer.open, outer.subject)),
      foot: inner.foot && boxOutward({ ...inner.open, top: inner.foot }, outer.at).top,
      altered: inner.altered || outer.altered,
      reflowed: inner.reflowed,
    }));
    this.scale = widthOf(whole.subject) / widthOf((views[0] as StageView).subject);
    return whole;
  }

  /** Shows the subject from this far into it on, and waits until that is drawn. */
  async show(x: number, y: number): Promise<StageView> {
    const { work, scale } = this;
    const { frames, loading } = work.tab;
    const [own = TOP, ...around] = this.frames;
    const hanging = new Set(loading.pending.values());
    const loads = () => [...loading.pending.values()].some((load) => !hanging.has(load));
    let box = await frames.call(own, "bringFrom", x / scale, y / scale);
    for (const frame of around) box = await frames.call(frame, "bringInFrame", box);
    await surveyScenery(work, true);
    if (loads()) {
      await waitUntil(work, Date.now() + FRAME_LOAD_MS, () => !loads());
      await surveyScenery(work, true);
    }
    return this.view(true);
  }

  async end(): Promise<void> {
    const { frames } = this.work.tab;
    await Promise.all([...this.begun].map((frame) => frames.housekeep(frame, "endStage").catch(ignore)));
  }
}

const cornerOf = ({ left, top }: Box) => ({ x: left, y: top });
const px = (length: number): string => `${Math.round(length)} px`;

interface Pass extends Taking {
  name: string;
  until: number;
  /** Whether to give up, for another pass, if the page moves under it. */
  strict: boolean;
}

async function sweepSubject(work: Work, stages: Stages, first: StageView, pass: Pass): Promise<Layout | "unsteady"> {
  const { name, until, strict } = pass;
  let whole = heightOf(first.subject);
  const most = Math.min(LONGEST_SIDE, whole + Math.max(whole, MOST_GROWTH));
  const width = Math.min(LONGEST_SIDE, widthOf(first.subject));
  const pieces: Piece[] = [];
  const notes = new Set<string>();
  let [y, altered, stop] = [0, false, ""];
  while (!stop && y < Math.min(whole, most) - 0.5) {
    let reached = most;
    for (let x = 0; x < width - 0.5; ) {
      work.signal.throwIfAborted();
      const view = await stages.show(x, y);
      const { subject, open, foot } = view;
      const rest = { ...subject, left: subject.left + x, top: subject.top + y };
      const from = intersect(rest, open);
      whole = heightOf(subject);
      altered ||= view.altered;
      if (widthOf(from) < 0.5 || heightOf(from) < 0.5) {
        if (x) notes.add("its right part cannot be scrolled into view");
        else stop = "the rest cannot be scrolled into view";
        break;
      }
      const skips = from.top > rest.top + 1 || from.left > rest.left + 1;
      from.top = Math.max(open.top, Math.min(from.top, foot ?? from.top));
      const placed = shifted(from, { x: -subject.left, y: -subject.top });
      pieces.push({ shot: await shoot(work, pass), from, to: cornerOf(placed) });
      const after = await stages.view(true);
      const slid = Math.hypot(after.subject.left - subject.left, after.subject.top - subject.top) > 1;
      const moved = slid || view.reflowed || after.reflowed;
      if (strict && (skips || moved)) return "unsteady";
      if (skips) notes.add("its grey parts cannot be scrolled into view");
      if (moved) notes.add("the page kept moving, so parts may be missing or doubled; wait, and take another");
      [x, reached] = [placed.right, Math.min(reached, placed.bottom)];
    }
    if (!stop) y = reached;
    if (Date.now() > until) stop ||= "the rest would take too long; picture its parts by selector";
  }
  if (!pieces.length)
    throw new Failure("not_actionable", `${name} cannot be brought into view, or has no size; name what holds it`);
  if (y < whole - 0.5) {
    const why = most < LONGEST_SIDE ? "it grows as it is scrolled" : "picture the rest by selector";
    notes.add(`cut: only the top ${px(y)} of ${px(whole)}; ${stop || why}`);
  }
  if (width < widthOf(first.subject)) notes.add(`cut: only the left ${px(width)} of ${px(widthOf(first.subject))}`);
  return { width, height: y, pieces, notes: [...notes], altered };
}

/** Sets a box's content in the page around it, which is drawn out to hold it all. */
function inShell(shell: Shot, opening: Box, content: Layout): Layout {
  const screen = screenOf(shell.about);
  const port = shifted(opening, { x: -screen.left, y: -screen.top });
  const [cut, longer] = [port.bottom, content.height - heightOf(port)];
  const inner = content.pieces.flatMap(({ shot, from, to }) => {
    const kept = { ...from, right: Math.min(from.right, from.left + widthOf(port) - to.x) };
    return isEmpty(kept) ? [] : { shot, from: kept, to: { x: port.left + to.x, y: port.top + to.y } };
  });
  const wide =
    content.width > widthOf(port) + 1 ? ["its main box also scrolls sideways; name that, with full_page"] : [];
  const sides = [
    { left: 0, right: port.left },
    { left: port.right, right: widthOf(screen) },
  ];
  return {
    ...content,
    width: widthOf(screen),
    height: heightOf(screen) + longer,
    pieces: [
      { shot: shell, from: { ...screen, bottom: opening.bottom }, to: { x: 0, y: 0 } },
      { shot: shell, from: { ...screen, top: opening.bottom }, to: { x: 0, y: cut + longer } },
      ...inner,
    ],
    margins: sides.map((side) => ({ ...side, top: cut, bottom: cut + longer })),
    notes: [...content.notes, ...wide],
  };
}

/** Whether labels could be read on a picture of this size. */
type Legible = (width: number, height: number) => boolean;

async function sweepOnce(work: Work, aimed: Aimed, pass: Pass, legible: Legible) {
  const stages = new Stages(work);
  try {
    await stages.begin(aimed);
    const first = await stages.view(false);
    const { subject, open } = first;
    const isPage = aimed.handle === undefined;
    const fits = widthOf(subject) <= widthOf(open) + 1 && heightOf(subject) <= heightOf(open) + 1;
    if (isPage && fits) return undefined;
    const how = { ...pass, labels: pass.labels && legible(widthOf(subject), heightOf(subject)) };
    const shot = isPage && stages.boxed ? await shoot(work, how) : undefined;
    const content = await sweepSubject(work, stages, first, how);
    if (!shot || content === "unsteady") return content;
    return inShell(shot, intersect(open, subject), content);
  } finally {
    await stages.end();
  }
}

/** Gives nothing for a whole page that fits the view. */
export async function sweep(work: Work, aimed: Aimed, taking: Taking, legible: Legible): Promise<Layout | undefined> {
  const until = Date.now() + LONGEST_MS;
  for (let passes = 1; ; passes++) {
    const strict = passes < MOST_PASSES && Date.now() < until - LONGEST_MS / 2;
    const layout = await sweepOnce(work, aimed, { ...taking, name: aimed.name, until, strict }, legible);
    if (layout !== "unsteady") return layout && { ...layout, altered: layout.altered || passes > 1 };
  }
}
