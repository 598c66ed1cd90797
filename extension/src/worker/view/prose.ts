// The page as prose, with each frame's text spliced into its parent's.
import type { About } from "../../page/document";
import type { Block } from "../../page/read/block";
import type { ProseRequest } from "../../page/read/need";
import { pageOfProse } from "../../page/read/page";
import type { PageResult } from "../../protocol.gen";
import { failsAs } from "../../shared/failure";
import { FRAME_MARK_LINE } from "../../shared/marks";
import type { Target } from "../ops/target";
import { ShowsPdf, skipFrame, TOP } from "../tab/frames";
import type { Work } from "../work";
import { aboutClosed, BLANK, ifBlank, knowingFrames, steadily } from "./gather";
import { openingLines, resultOf } from "./page";
import { pdfProse } from "./pdf";
import { memoryOf } from "./refs";
import { titleLine } from "./table";

interface Prose {
  blocks: Block[];
  start: number;
  unread?: number;
  about: About;
  /** What there is to say of a PDF. */
  note?: string;
}

const UNREAD: Block = { text: "(a frame that did not answer in time; read again)" };

const passOver = (error: unknown) => (failsAs(error, "page_blocked") ? { blocks: [UNREAD] } : skipFrame(error));

async function proseOf(work: Work, frame: number, request: ProseRequest): Promise<Prose> {
  let file: ShowsPdf["file"] | undefined;
  const { blocks, start, unread, frames, ...about } = await knowingFrames(
    work,
    frame,
    () => work.tab.frames.call(frame, "prose", request),
    (prose) => prose.frames,
  ).catch((error) => {
    if (!(error instanceof ShowsPdf)) throw error;
    file = error.file;
    return { ...aboutClosed(error), blocks: [], start: 0, unread: undefined, frames: [] };
  });
  if (about.pdf && frame === TOP) return { ...(await pdfProse(work, frame, about, file)), about };
  if (about.pdf) {
    const pdf = await pdfProse(work, frame, about, file).catch(
      (error) => skipFrame(error) ?? { blocks: [], note: error.message },
    );
    return { blocks: [{ text: `(embedded: ${pdf.note})` }, ...pdf.blocks], start: 0, about };
  }
  const parts = await Promise.all(
    blocks.map(async (block): Promise<Block[]> => {
      const index = FRAME_MARK_LINE.exec(block.text)?.[2];
      if (index === undefined) return [block];
      const frameId = frames[Number(index)]?.frameId;
      if (frameId === undefined) return work.tab.frames.withSilentChild.has(frame) ? [UNREAD] : [];
      return (await proseOf(work, frameId, { links: request.links }).catch(passOver))?.blocks ?? [];
    }),
  );
  return { blocks: parts.flat() as Block[], start: parts.slice(0, start).flat().length, unread, about };
}

/** `lead` is what the reply says before the page. */
export async function showProse(
  work: Work,
  lead: string[],
  { find, offset, links }: Pick<ProseRequest, "find" | "offset" | "links">,
  part?: Target,
): Promise<PageResult> {
  const frame = part?.frame ?? TOP;
  const prose = await steadily(work, () =>
    proseOf(work, frame, { find, offset, links, root: part?.handle, maxChars: work.maxChars }),
  ).catch(ifBlank<Prose>({ blocks: [], start: 0, about: BLANK }));
  const { blocks, start, unread } = prose;
  const about = frame === TOP ? prose.about : await work.tab.frames.call(TOP, "about");
  const note = prose.note ?? (part && `${blocks.length ? "only" : "no text shows in"} ${part.name}`);
  memoryOf(work).seenLoad = work.tab.loading.commits;
  const head = [...lead, titleLine(work, about), ...(note ? [`[${note}]`] : [])];
  // A search would pass over their marks.
  const silent = find ? blocks.filter((block) => block === UNREAD).length : 0;
  if (silent) head.push(`[frames not searched: ${silent} did not answer in time; read again]`);
  const page = { url: about.url, title: about.title };
  if (note && !blocks.length) return resultOf(work, page, head);
  const maxChars = Math.max(100, work.maxChars - [...openingLines(work), ...head, ""].join("\n").length);
  return resultOf(work, page, [...head, pageOfProse(blocks, { start, unread, maxChars, find, offset })]);
}
