// Everything that Firefox's driver can ask of a frame.
import { mouseCalls } from "./mouse";
import { judgeInput } from "./scrutiny";
import "./downloads";

export const firefoxCalls = {
  ...mouseCalls,
  judgeInput,
};

export type FirefoxCalls = typeof firefoxCalls;
