import type { Network } from "../driver/driver";
import { unbuilt } from "./unbuilt";

export class Requests implements Network {
  offer = unbuilt;
  head = async () => {};
  loadedEarlier = async () => [];
}
