import type { Traits } from "./driver/capabilities";
import { lacks } from "./firefox/lacks";

export const traits: Traits = {
  product: () => ({
    brand: "Firefox",
    product: `Firefox ${/Firefox\/(\d+)/.exec(navigator.userAgent)?.[1] ?? ""}`.trim(),
  }),
  isSession: false,
  imitatesInput: true,
  rereadsPackage: true,
  tellsRefresh: false,
  lacks,
};
