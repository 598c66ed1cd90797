export { handOver } from "./firefox/deliver";
