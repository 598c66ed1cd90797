export { firefoxCalls as driverCalls } from "./firefox/calls";
export { followDownloads } from "./firefox/downloads";
