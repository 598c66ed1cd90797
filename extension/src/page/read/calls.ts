// What the worker can ask of a frame's text.

import { about } from "../document";
import { markingFrames } from "../frames";
import { readProse } from "./prose";
import { showsText } from "./shown";

function prose() {
  const { frames, mark } = markingFrames();
  return { ...readProse(mark), frames, ...about() };
}

export const readingCalls = { prose, showsText };
