import { boxOutward, heightOf, widthOf } from "../../shared/geometry";
import { clip, quote, squash } from "../../shared/text";
import { rulesOf } from "../sites";
import type { Perform } from "./running";
import type { Target } from "./target";
import { giveValue } from "./value";

const MOST_MARKUP = 2000;

const tenths = (length: number): number => Math.round(length * 10) / 10;

export const inspect: Perform = async (running) => {
  const { work, op } = running;
  const { frames, logs } = work.tab;
  const target = (await running.lookAt(true)) as Target;
  await running.announce();
  const room = Math.min(MOST_MARKUP, Math.floor(work.maxChars / 4));
  const found = await frames.call(target.frame, "inspect", target.handle, op.styles, room, rulesOf(work.call));
  let { box } = found;
  for (const { child, parent } of await frames.stepsOut(target.frame))
    box = boxOutward(box, (await frames.placeOf(child, parent)).at);
  const [x, y, width, height] = [box.left, box.top, widthOf(box), heightOf(box)].map(tenths);
  const { tag, shown } = found;
  // Hiding a password that is a plain word, wherever markup has that word, would give it away.
  const hide = (text: string) => logs.secrets.unusual(text);
  const [attributes, styles] = [found.attributes, found.styles].map((pairs) => Object.fromEntries(pairs));
  giveValue(running, { tag, shown, box: { x, y, width, height }, attributes, styles, html: found.html }, hide);
  const declarations = found.styles.map(([name, value]) => `${name}: ${value || "(not set)"}`).join("; ");
  return [
    `inspected ${target.name}: ${width}×${height} at ${x}, ${y}${shown ? "" : ", not shown"}`,
    `  styles: ${quote(clip(hide(declarations), room))}`,
    `  html: ${squash(found.html).replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "")}`,
  ].join("\n");
};
