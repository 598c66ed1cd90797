// Everything that Firefox's driver can ask of a frame.
import { elementOf } from "../act/handles";
import { assetCalls } from "./assets";
import { keyCalls } from "./keyboard";
import { hearsTyping } from "./listeners";
import { mouseCalls } from "./mouse";
import { runScript } from "./script";
import { judgeInput } from "./scrutiny";
import { sourceMapAddress, sourceMapText } from "./source-maps";

export const firefoxCalls = {
  ...assetCalls,
  ...keyCalls,
  ...mouseCalls,
  judgeInput,
  runScript,
  sourceMapAddress,
  sourceMapText,
  hearsTyping: (handle: string) => hearsTyping(elementOf(handle)),
};

export type FirefoxCalls = typeof firefoxCalls;
