// Pictures and trusted input take in the whole tab, so they must be kept from the denied frames of an allowed page.

import { type Box, boxOutward, intersect, isEmpty, type Point } from "../shared/geometry";
import { closedFrame, descend } from "./descend";
import { isShown } from "./driver/frames";
import { rulesOf, siteAllowed } from "./sites";
import { skipFrame, TOP } from "./tab/frames";
import type { Work } from "./work";

export async function hasDeniedFrame({ call, tab }: Work): Promise<boolean> {
  if (Object.values(rulesOf(call)).every((list) => !list.length)) return false;
  const frames = (await chrome.webNavigation.getAllFrames({ tabId: tab.id })) ?? [];
  return frames.some((frame) => isShown(frame) && !siteAllowed(call, frame.url));
}

/** Where denied frames show. Which element holds one is not known, so this is every frame that cannot be entered. */
export async function deniedBoxes(work: Work): Promise<Box[]> {
  if (!(await hasDeniedFrame(work))) return [];
  const { frames } = work.tab;
  const boxesIn = async (frame: number): Promise<Box[]> => {
    const boxes = (await frames.call(frame, "embedded")).map(async ({ frameId, at, box }) => {
      const inner = frameId === undefined ? undefined : await boxesIn(frameId).catch(skipFrame);
      return inner?.map((each) => intersect(boxOutward(each, at), box)) ?? [box];
    });
    return (await Promise.all(boxes)).flat();
  };
  await frames.introduceAll();
  return (await boxesIn(TOP)).filter((box) => !isEmpty(box));
}

/** Refuses input at a point, or else at the focus, that could reach a denied frame. */
export async function refuseDeniedInput(work: Work, point?: Point): Promise<void> {
  if ((await hasDeniedFrame(work)) && (await descend(work, point)).found?.embeds) throw closedFrame(point);
}
