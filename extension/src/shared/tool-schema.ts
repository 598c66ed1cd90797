// A page tool's JSON Schema, as a signature and as a check. A page may give anything at all as one.
import { clip, quote, squash } from "./text";

export interface Schema {
  type?: string | string[];
  title?: string;
  description?: string;
  const?: unknown;
  nullable?: unknown;
  enum?: unknown[];
  oneOf?: Schema[];
  anyOf?: Schema[];
  items?: Schema;
  required?: string[];
  properties?: Record<string, Schema>;
  patternProperties?: unknown;
  additionalProperties?: unknown;
}

const MOST_CHOICES = 12;
const MOST_DEPTH = 4;
const TYPES = ["string", "number", "integer", "boolean", "object", "array", "null"];

export const word = (text: string): string => (/^[\w.-]{1,64}$/.test(text) ? text : quote(clip(text, 64)));
const listOf = <T>(value: T[] | undefined): T[] => (Array.isArray(value) ? value : []);
const isObject = (value: unknown): value is Record<string, unknown> => hasType(value, "object");
const branchesOf = (schema: Schema): Schema[] => listOf(schema.oneOf ?? schema.anyOf).filter(isObject);
const literal = (value: unknown): string =>
  typeof value === "string" ? quote(clip(value, 60)) : word(clip(JSON.stringify(value) ?? "", 60));
const remark = (text: unknown): string =>
  typeof text === "string" && text ? ` (${quote(clip(squash(text), 80))})` : "";

function typeOf(schema: Schema | undefined, depth: number): string {
  if (!isObject(schema as unknown) || !schema || depth > MOST_DEPTH) return "any";
  if ("const" in schema) return literal(schema.const) + (schema.title === schema.const ? "" : remark(schema.title));
  const branches = branchesOf(schema);
  const choices = branches.length
    ? branches.map((branch) => typeOf(branch, depth + 1))
    : listOf(schema.enum).map(literal);
  if (schema.properties) return `{${fieldsOf(schema, depth + 1)}}`;
  if (choices.length) return [...choices.slice(0, MOST_CHOICES), ...(choices[MOST_CHOICES] ? ["…"] : [])].join("|");
  if (schema.items) return `[${typeOf(schema.items, depth + 1)}]`;
  return [schema.type ?? "any"]
    .flat()
    .map((type) => (typeof type === "string" ? word(type) : literal(type)))
    .join("|");
}

function fieldsOf({ properties, required, additionalProperties }: Schema, depth: number): string {
  const fields = Object.entries(properties ?? {}).map(
    ([name, schema]) =>
      `${word(name)}${listOf(required).includes(name) ? "*" : ""}: ${typeOf(schema, depth)}${remark(schema?.description)}`,
  );
  return [...fields, ...(additionalProperties ? ["…"] : [])].join(", ");
}

export const signatureOf = (name: string, schema: Schema): string =>
  `${word(name)}(${!schema.properties && branchesOf(schema).length ? typeOf(schema, 0) : fieldsOf(schema, 0)})`;

function hasType(value: unknown, type: string): boolean {
  if (type === "integer") return Number.isInteger(value);
  return type === (value === null ? "null" : Array.isArray(value) ? "array" : typeof value);
}

/** A type that JSON Schema does not have, such as "float", says nothing. */
const admits = (type: string, value: unknown): boolean => !TYPES.includes(type) || hasType(value, type);

/**
 * The browser passes any input on unchecked. An argument that is not listed is taken for a slip, unless the schema
 * allows it. Inside an argument, only the schema's word forbids one.
 */
export function problemWith(value: unknown, schema: Schema | undefined, path = "", depth = 0): string | undefined {
  if (!isObject(schema as unknown) || !schema || depth > 2 * MOST_DEPTH) return undefined;
  if (value === null && schema.nullable) return undefined;
  const choices = "const" in schema ? [schema.const] : listOf(schema.enum);
  const branches = branchesOf(schema);
  // A branch lists only its own part of an object's arguments.
  const fits = (branch: Schema) => !problemWith(value, { additionalProperties: true, ...branch }, path, depth + 1);
  if (
    (schema.type && ![schema.type].flat().some((type) => admits(type, value))) ||
    (choices.length && typeof value !== "object" && !choices.includes(value)) ||
    (branches.length && !branches.some(fits))
  )
    return `got a wrong ${word(path || "input")}`;
  const inside = (name: string | number) => (path ? `${path}.${name}` : `${name}`);
  if (Array.isArray(value))
    return value.map((item, index) => problemWith(item, schema.items, inside(index), depth + 1)).find(Boolean);
  if (!isObject(value)) return undefined;
  const absent = listOf(schema.required).find((name) => typeof name === "string" && !Object.hasOwn(value, name));
  if (absent !== undefined) return `needs ${word(inside(absent))}`;
  const { properties, additionalProperties, patternProperties } = schema;
  const open = !properties || (additionalProperties ?? path !== "") || patternProperties || branches.length;
  return Object.entries(value)
    .map(([name, inner]) => {
      if (properties && Object.hasOwn(properties, name))
        return problemWith(inner, properties[name], inside(name), depth + 1);
      return open ? undefined : `does not take ${word(inside(name))}`;
    })
    .find(Boolean);
}
