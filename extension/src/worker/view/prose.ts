// The page as prose, with each frame's text spliced into its parent's.
import type { Block } from "../../page/read/block";
import { pageOfProse } from "../../page/read/page";
import type { PageResult } from "../../protocol.gen";
import { FRAME_MARK_LINE } from "../../shared/marks";
import { skipFrame, TOP } from "../tab/frames";
import type { Work } from "../work";
import { BLANK, ifBlank, knowingFrames, steadily } from "./gather";
import { resultOf } from "./page";
import { titleLine } from "./table";

async function proseOf(work: Work, frame: number, depth = 0) {
  const { blocks, start, frames, ...about } = await knowingFrames(
    work,
    frame,
    () => work.tab.frames.call(frame, "prose"),
    (prose) => prose.frames,
  );
  const parts = await Promise.all(
    blocks.map(async (block): Promise<Block[]> => {
      const index = FRAME_MARK_LINE.exec(block.text)?.[2];
      if (index === undefined) return [block];
      const frameId = frames[Number(index)]?.frameId;
      const child =
        frameId === undefined || depth > 8 ? undefined : await proseOf(work, frameId, depth + 1).catch(skipFrame);
      return child?.blocks ?? [];
    }),
  );
  return { blocks: parts.flat() as Block[], start: parts.slice(0, start).flat().length, about };
}

/** `lead` is what the reply says before the page. */
export async function showProse(
  work: Work,
  lead: string[],
  { find, offset }: { find?: string | undefined; offset?: number | undefined },
): Promise<PageResult> {
  const { blocks, start, about } = await steadily(work, () => proseOf(work, TOP)).catch(
    ifBlank({ blocks: [], start: 0, about: BLANK }),
  );
  const head = [...lead, titleLine(work, about)];
  const maxChars = Math.max(100, work.maxChars - [...work.notes, ...head, ""].join("\n").length);
  return resultOf(work, about, [
    ...head,
    pageOfProse(blocks, { start, maxChars, ...(find ? { find } : {}), ...(offset === undefined ? {} : { offset }) }),
  ]);
}
