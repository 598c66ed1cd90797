// What the driver asks of a frame in place of a debugger.
import { elementOf } from "../act/handles";
import { hearsTyping } from "./listeners";
import { runScript } from "./script";
import { sourceMapAddress, sourceMapText } from "./source-maps";

export const hookCalls = {
  runScript,
  sourceMapAddress,
  sourceMapText,
  hearsTyping: (handle: string) => hearsTyping(elementOf(handle)),
};
