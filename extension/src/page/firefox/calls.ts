// Everything that Firefox's driver can ask of a frame.
import { keyCalls } from "./keyboard";
import { mouseCalls } from "./mouse";
import { judgeInput } from "./scrutiny";
import "./downloads";

export const firefoxCalls = {
  ...keyCalls,
  ...mouseCalls,
  judgeInput,
};

export type FirefoxCalls = typeof firefoxCalls;
