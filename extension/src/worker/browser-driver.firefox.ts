export { firefox as driven } from "./firefox/driver";
