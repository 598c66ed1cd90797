// Everything that Firefox's driver can ask of a frame.
import { mouseCalls } from "./mouse";
import { judgeInput } from "./scrutiny";

export const firefoxCalls = {
  ...mouseCalls,
  judgeInput,
};

export type FirefoxCalls = typeof firefoxCalls;
