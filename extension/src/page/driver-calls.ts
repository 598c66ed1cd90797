// What the driver itself asks of a frame. Chromium's has the debugger for that.
export const driverCalls = {};

export function followDownloads(): void {}
