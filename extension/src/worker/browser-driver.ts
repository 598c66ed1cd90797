export { chromium as driven } from "./chromium/driver";
