// What the worker can ask of a frame's text.

import { elementOf } from "../act/handles";
import { about } from "../document";
import { markingFrames } from "../frames";
import type { ProseRequest } from "./need";
import { readProse } from "./prose";
import { showsText } from "./shown";

function prose(request: ProseRequest) {
  const { frames, mark } = markingFrames();
  return { ...readProse(mark, request, request.root ? elementOf(request.root) : undefined), frames, ...about() };
}

export const readingCalls = { prose, showsText };
