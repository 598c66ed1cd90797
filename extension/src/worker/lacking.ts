// Refusing by name what this browser cannot do.
import { Failure } from "../shared/failure";
import { traits } from "./browser";
import type { Capability } from "./driver/capabilities";

/** `happened` says what the op met, where the capability alone does not. */
export function lacking(capability: Capability, happened?: string): Failure {
  const { cannot, instead } = traits.lacks[capability] ?? { cannot: "do that", instead: "use the op handoff" };
  const reason = `${traits.product().brand} cannot ${cannot} (it lacks "${capability}")`;
  return new Failure("unsupported", `${happened ? `${happened}, and ` : ""}${reason}; ${instead}`);
}

export function need(capability: Capability): void {
  if (traits.lacks[capability]) throw lacking(capability);
}
