import { Failure } from "../../shared/failure";

export function unbuilt(): never {
  throw new Failure("unsupported", "Tabwire cannot do this in Firefox; use a Chromium browser");
}
