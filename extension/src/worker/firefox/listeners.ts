import type { Listening } from "../driver/driver";

export class Listeners implements Listening {
  reading: Listening["reading"] = (_, read) => read({ ask: "never" }) as never;
  forTyping = async () => true;
}
