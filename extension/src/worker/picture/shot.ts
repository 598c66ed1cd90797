// One picture of the viewport, with what must be drawn over it.
import type { About } from "../../page/api";
import { type Box, boxOutward, intersect, isEmpty } from "../../shared/geometry";
import { deniedBoxes } from "../denied-frames";
import { skipFrameNoting, TOP } from "../tab/frames";
import { BLANK, gather, ifBlank, knowingFrames, steadily } from "../view/gather";
import { giveRefs } from "../view/refs";
import { refOf } from "../view/table";
import type { Work } from "../work";
import type { Label } from "./labels";

const QUALITY = 90;

export interface Taking {
  labels: boolean;
  lossless: boolean;
}

/** Boxes are in the top viewport. */
export interface Shot {
  image: Blob;
  about: About;
  labels: Label[];
  denied: Box[];
  secrets: Secret[];
}

/** Where a password shows in the clear, or a frame that does not answer and so may show one. */
export interface Secret {
  box: Box;
  silent: boolean;
}

/** Looks through every frame in view. `scrolled` first waits for each to be drawn. */
export async function surveyScenery(work: Work, scrolled: boolean): Promise<Secret[]> {
  async function secretsIn(frame: number): Promise<Secret[]> {
    let waits = scrolled;
    const ask = () =>
      work.tab.frames.callFor(2000, frame, "scenery", waits).finally(() => {
        waits = false;
      });
    const { passwords, frames } = await knowingFrames(work, frame, ask, (scenery) => scenery.frames);
    const inner = frames.map(async ({ frameId, at, box }) => {
      const whole: Secret[] = [];
      const skip = skipFrameNoting(() => whole.push({ box, silent: true }));
      const found = frameId === undefined ? [] : await secretsIn(frameId).catch(skip);
      return found?.map((each) => ({ ...each, box: intersect(boxOutward(each.box, at), box) })) ?? whole;
    });
    const own = passwords.map((box) => ({ box, silent: false }));
    return [...own, ...(await Promise.all(inner)).flat()].filter(({ box }) => !isEmpty(box));
  }
  return steadily(work, () => secretsIn(TOP)).catch(ifBlank([]));
}

export async function shoot(work: Work, { labels, lossless }: Taking): Promise<Shot> {
  const { tab } = work;
  const sight = labels ? await gather(work) : undefined;
  const [secrets, denied] = [await surveyScenery(work, false), await deniedBoxes(work)];
  const data = await tab.driver.pictures.take(lossless ? undefined : QUALITY);
  // Asking again holds the picture to the site rules, had the page moved on meanwhile.
  const about = await steadily(work, () => tab.frames.call(TOP, "about")).catch(ifBlank(BLANK));
  // A frame may have come or moved while the picture was taken.
  denied.push(...(await deniedBoxes(work)));
  const rows = sight?.about.document === about.document ? sight.rows : [];
  const inView = rows.filter(({ shown }) => !shown.place && !shown.covered && !isEmpty(shown.box));
  await giveRefs(work, inView);
  return {
    image: new Blob([Uint8Array.fromBase64(data)]),
    about,
    labels: inView.map((row) => ({ ref: refOf(row), box: row.shown.box })),
    denied,
    secrets,
  };
}
