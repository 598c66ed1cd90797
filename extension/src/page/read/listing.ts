// Which elements hold lines rather than paragraphs: code, terminals, editors and text that keeps its white space.

import { isEditorRoot } from "../model/controls";
import type { Seen } from "../sight/visibility";
import { flowsInline, keepsColumns } from "./walk";

const STRUCTURE = "p,pre,table,ul,ol,dl,h1,h2,h3,h4,h5,h6,iframe,[role=row],[role=listitem],[role=heading]";

/** In "code" the columns matter too. */
export function listingKind(seen: Seen): "code" | "lines" | undefined {
  const { element, style } = seen;
  if (element.localName === "pre") return "code";
  if (flowsInline(seen) || !element.firstChild) return undefined;
  const { whiteSpace } = style;
  if (whiteSpace === "normal" && !isEditorRoot(element)) return undefined;
  const code = keepsColumns(style);
  if ((whiteSpace === "nowrap" && !code) || element.querySelector(STRUCTURE)) return undefined;
  return code ? "code" : "lines";
}
