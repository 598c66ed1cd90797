// The accessibility snapshot, with each frame's tree spliced into its parent's.
import type { About } from "../../page/api";
import type { FrameFacts } from "../../page/frames";
import { isEmpty } from "../../shared/geometry";
import { FRAME_MARK_LINE, REF_MARKS } from "../../shared/marks";
import { clip, quote } from "../../shared/text";
import { skipFrame, TOP } from "../tab/frames";
import type { Work } from "../work";
import { shownTree, treeChange } from "./change";
import { aboutClosed, type Entered, groupOf, knowingFrames, type Placed, steadily, watchFrames } from "./gather";
import { giveRefs, memoryOf } from "./refs";
import { selectionWords, tabLine, titleLine } from "./table";

const LEAST_FRAME_ROOM = 150;
const UNREAD = "# this frame could not be read";

export interface SnapshotOptions {
  room: number;
  find?: string | undefined;
  root?: { frame: number; handle: string } | undefined;
  /** Show only the lines that differ, if the tree is mostly as the agent last saw it. */
  changesOnly?: boolean | undefined;
}

export async function renderSnapshot(
  work: Work,
  { room, find, root, changesOnly }: SnapshotOptions,
): Promise<{ text: string; about: About }> {
  const entered: Entered[] = [];
  let selection = "";

  async function treeOf(
    frame: number,
    maxChars: number,
    parent?: { about: About; group: Placed["group"] },
  ): Promise<{ lines: string[]; about: About }> {
    const ask = (limit: number) => () =>
      work.tab.driver.listeners.reading(frame, (asking) =>
        work.tab.frames.call(frame, "snapshot", work.call.run, {
          ...asking,
          find,
          maxChars: limit,
          root: parent ? undefined : root?.handle,
        }),
      );
    let answer = await knowingFrames(work, frame, ask(maxChars), (snapshot) => snapshot.frames);
    // A page that fills the budget by itself leaves a part of it to its frames.
    if (!find && answer.frames.length && answer.text.length > 0.7 * maxChars)
      answer = await ask(Math.floor(0.7 * maxChars))();
    const { text, shown, frames, selected, ...about } = answer;
    selection ||= selected;
    await giveRefs(
      work,
      shown.map((each) => ({ frame, shown: each })),
    );
    const group = parent && groupOf(work, frame, about, parent.about, parent.group);
    const filled = text.replace(
      REF_MARKS,
      (_, index) => `${group ? `${group.name}.` : ""}e${shown[Number(index)]?.ref}`,
    );
    const written = filled.split("\n");
    let left = maxChars - written.filter((line) => !FRAME_MARK_LINE.test(line)).join("\n").length;
    let waiting = frames.length;
    const lines: string[] = [];
    for (const line of written) {
      const [, indent = "", index] = FRAME_MARK_LINE.exec(line) ?? [];
      if (index === undefined) {
        if (line) lines.push(line);
        continue;
      }
      const { frameId, box } = frames[Number(index)] as FrameFacts;
      // Indentation is added to each of the child's lines, so it gets less than its share.
      const share = Math.floor((find ? left : left / waiting--) * (30 / (30 + indent.length)));
      const fits = left >= LEAST_FRAME_ROOM;
      const enters = frameId !== undefined && fits;
      if (enters) entered.push({ frame: frameId, inView: !isEmpty(box) });
      const child = enters
        ? await treeOf(frameId, Math.max(share, LEAST_FRAME_ROOM), { about, group }).catch(skipFrame)
        : undefined;
      const note = fits ? UNREAD : "# frame left out; raise max_chars";
      const inner = child?.lines ?? (lines.at(-1) === note ? [] : [note]);
      const indented = inner.filter(Boolean).map((each) => indent + each);
      for (const each of indented) left -= each.length + 1;
      lines.push(...indented);
    }
    return { lines, about };
  }

  const read = () => treeOf(root?.frame ?? TOP, Math.max(LEAST_FRAME_ROOM, room - 200));
  const { lines, about } = await steadily(work, read).catch((error) => ({
    lines: [] as string[],
    about: aboutClosed(error),
  }));
  const top = root && root.frame !== TOP ? await work.tab.frames.call(TOP, "about") : about;
  const memory = memoryOf(work);
  watchFrames(work, entered);
  const foundNothing = find?.trim() && !lines.some((line) => line !== UNREAD);
  if (foundNothing) lines.unshift(`# nothing matches ${quote(clip(find ?? "", 80))}`);
  const head = [titleLine(work, top), tabLine(work, ...selectionWords(work, selection))];
  const shown = shownTree(top.document, head, lines);
  const change = changesOnly ? treeChange(memory.table, shown) : undefined;
  // A part of the tree is indented otherwise, and so is nothing to compare with.
  if (!find && !root) memory.table = shown;
  return { text: (change ?? [...head, ...lines]).join("\n").trimEnd(), about: top };
}
