export { firefoxCalls as driverCalls } from "./firefox/calls";
