import { OpRows, type Trait } from "../protocol.gen";

/** Whether the op's row in the table has a trait. */
export const opIs = (op: { op: string } | undefined, trait: Trait): boolean =>
  OpRows[op?.op ?? ""]?.traits.includes(trait) ?? false;
