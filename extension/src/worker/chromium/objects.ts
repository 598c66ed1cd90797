// Writes the values that a page logs. Objects are written like JSON, in which masking knows values by their names.
import type { Protocol } from "devtools-protocol";
import { writeObject } from "../../hook/values";
import type { Logged } from "../driver/events";
import { ignore } from "../time";
import type { Debugger } from "./debugger";

type Remote = Protocol.Runtime.RemoteObject;

/** DevTools shortens longer strings in previews, and a cut could leave half a password that masking would miss. */
const MAX_PREVIEW = 100;
const OPENED = new Set([undefined, "array", "map", "set", "proxy", "typedarray"]);

const isWhole = ({ type, value = "" }: Protocol.Runtime.PropertyPreview): boolean =>
  type === "object" ? value === "null" : type !== "function" && type !== "accessor" && value.length < MAX_PREVIEW;

function written({ type, value = type }: Protocol.Runtime.PropertyPreview): string {
  return type === "string" ? JSON.stringify(value.length < MAX_PREVIEW ? value : "…") : value || type;
}

/** A value as the browser told it at the moment of logging, which for an object is its first few members. */
export function previewOf({ value, description, type, subtype, preview }: Remote): Logged {
  const isList = subtype === "array" || subtype === "typedarray";
  if (!preview || (subtype && subtype !== "proxy" && !isList))
    return description ?? (type === "undefined" ? type : String(value));
  const items = preview.properties.map((each) => (isList ? "" : `${JSON.stringify(each.name)}: `) + written(each));
  if (preview.overflow) items.push("…");
  return { json: isList ? `[${items.join(", ")}]` : `{${items.join(", ")}}` };
}

/** Whether the page must be asked for what the preview leaves out. */
export function hasMore({ type, subtype, preview }: Remote): boolean {
  if (subtype === "error") return preview?.properties.some(({ name }) => name === "cause") ?? false;
  if (type !== "object" || !OPENED.has(subtype)) return false;
  return !preview || preview.overflow || preview.entries !== undefined || !preview.properties.every(isWhole);
}

export async function opened(cdp: Debugger, remote: Remote, sessionId: string | undefined): Promise<Logged> {
  const { objectId, preview, subtype } = remote;
  const asLogged = (preview?.entries ? [] : (preview?.properties ?? []))
    .filter(isWhole)
    .map((each) => [each.name, written(each)]);
  const functionDeclaration = String(subtype === "error" ? writeCauses : writeObject);
  const call = { objectId, functionDeclaration, arguments: [{ value: asLogged }], returnByValue: true, silent: true };
  const text = (await cdp.send("Runtime.callFunctionOn", call, sessionId).catch(ignore))?.result.value;
  if (typeof text !== "string") return previewOf(remote);
  return subtype === "error" ? text : { json: text };
}

/** Runs in the page. */
function writeCauses(this: Error): string {
  const texts: string[] = [];
  for (let at: unknown = this; at !== undefined && texts.length < 5; at = (at as Error | null)?.cause)
    texts.push(at instanceof Error ? (at.stack ?? `${at}`) : typeof at === "string" ? at : JSON.stringify(at));
  return texts.join("\nCaused by: ");
}
