// Everything that Firefox's driver can ask of a frame.
import { assetCalls } from "./assets";
import { hookCalls } from "./hook-calls";
import { keyCalls } from "./keyboard";
import { mouseCalls } from "./mouse";
import { judgeInput } from "./scrutiny";

export const firefoxCalls = {
  ...assetCalls,
  ...hookCalls,
  ...keyCalls,
  ...mouseCalls,
  judgeInput,
};

export type FirefoxCalls = typeof firefoxCalls;
