// What the worker's build knows of its browser. The driver is in browser-driver.ts, which only main.ts may import.
import type { Traits } from "./driver/capabilities";

function product(): ReturnType<Traits["product"]> {
  const { brands = [] } =
    (navigator as { userAgentData?: { brands: { brand: string; version: string }[] } }).userAgentData ?? {};
  const real = brands.filter(({ brand }) => !/not.a.brand/i.test(brand));
  const { brand = "Chromium", version = "" } = real.find((each) => each.brand !== "Chromium") ?? real[0] ?? {};
  return { brand: brand.replace(/^(Google|Microsoft) /, ""), product: `${brand} ${version}`.trim() };
}

export const traits: Traits = {
  product,
  // Only a session's manifest has webRequest.
  isSession: chrome.webRequest !== undefined,
  imitatesInput: false,
  rereadsPackage: false,
  tellsRefresh: true,
  lacks: {},
};
