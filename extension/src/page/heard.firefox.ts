export { heardOf } from "./firefox/listeners";
