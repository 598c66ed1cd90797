// Everything that Firefox's driver can ask of a frame.

export const firefoxCalls = {};

export type FirefoxCalls = typeof firefoxCalls;
