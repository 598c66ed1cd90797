// Reads source maps (ECMA-426), plain or in sections. Lines and columns count from 0.
import { firstIndex } from "./bisect";

interface Written {
  sourceRoot?: string;
  sources?: (string | null)[];
  sourcesContent?: (string | null)[];
  mappings?: string;
  ignoreList?: number[];
  sections?: { offset: { line: number; column: number }; map: Written }[];
}

export interface Original {
  /** As the map writes it, which may be relative to the map. */
  source: string;
  line: number;
  column: number;
  /** That line of the source, if the map holds it. */
  code: string | undefined;
  /** Whether the map marks it as a library's. */
  ignored: boolean;
}

export type SourceMap = (line: number, column: number) => Original | undefined;

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
/** A segment is kept as its generated column, its source or -1, and the line and column there. */
const FIELDS = 4;

function numbersIn(segment: string): number[] {
  const numbers: number[] = [];
  let [value, scale] = [0, 1];
  for (const letter of segment) {
    const digit = DIGITS.indexOf(letter);
    if (digit < 0) throw new SyntaxError("not a source map's mappings");
    value += (digit & 31) * scale;
    scale *= 32;
    if (digit & 32) continue;
    numbers.push(value % 2 ? (1 - value) / 2 : value / 2);
    [value, scale] = [0, 1];
  }
  return numbers;
}

function sorted(fields: Int32Array): Int32Array {
  const starts = Array.from({ length: fields.length / FIELDS }, (_, index) => FIELDS * index);
  starts.sort((a, b) => (fields[a] ?? 0) - (fields[b] ?? 0));
  return Int32Array.from(starts.flatMap((start) => [...fields.subarray(start, start + FIELDS)]));
}

function decode(mappings: string): Int32Array[] {
  let [source, line, column] = [0, 0, 0];
  return mappings.split(";").map((written) => {
    const segments = written.split(",").filter(Boolean);
    const fields = new Int32Array(FIELDS * segments.length);
    let generated = 0;
    let inOrder = true;
    for (const [index, segment] of segments.entries()) {
      const [step = 0, toSource, toLine = 0, toColumn = 0] = numbersIn(segment);
      inOrder &&= step >= 0;
      generated += step;
      source += toSource ?? 0;
      line += toLine;
      column += toColumn;
      fields.set([generated, toSource === undefined ? -1 : source, line, column], FIELDS * index);
    }
    return inOrder ? fields : sorted(fields);
  });
}

function lookUpIn(map: Written): SourceMap {
  if (map.sections) {
    const sections = map.sections.map(({ offset, map }) => ({ ...offset, lookUp: lookUpIn(map) }));
    return (line, column) => {
      const start = sections.findLast((each) => each.line < line || (each.line === line && each.column <= column));
      return start?.lookUp(line - start.line, line === start.line ? column - start.column : column);
    };
  }
  let lines: Int32Array[] | undefined;
  return (generatedLine, generatedColumn) => {
    lines ??= decode(map.mappings ?? "");
    const fields = lines[generatedLine] ?? new Int32Array();
    const after = firstIndex(fields.length / FIELDS, (index) => (fields[FIELDS * index] ?? 0) > generatedColumn);
    const [, index = -1, line = 0, column = 0] = after ? fields.subarray(FIELDS * (after - 1), FIELDS * after) : [];
    const name = map.sources?.[index];
    if (typeof name !== "string" || line < 0 || column < 0) return undefined;
    const source = map.sourceRoot ? `${map.sourceRoot.replace(/\/$/, "")}/${name}` : name;
    const code = map.sourcesContent?.[index]?.split(/\r\n?|\n/, line + 1)[line];
    return { source, line, column, code, ignored: map.ignoreList?.includes(index) === true };
  };
}

/** A text that is no source map, or a broken one, maps nothing. */
export function readSourceMap(text: string): SourceMap {
  let lookUp: SourceMap | undefined;
  return (line, column) => {
    try {
      // A server may put a line before the JSON, to keep it from being run as a script.
      lookUp ??= lookUpIn(JSON.parse(text.replace(/^\ufeff?(\)\]\}.*)?/, "")));
      return lookUp(line, column);
    } catch {
      lookUp = () => undefined;
      return undefined;
    }
  };
}

/** A source's name as its author knows it, such as `src/api.ts`. `base` is the address of its map. */
export function sourceName(source: string, base: string): string {
  const url = URL.parse(source, base);
  if (!url) return source;
  const path = URL.canParse(source) && url.protocol === "file:" ? url.pathname : url.pathname.slice(1);
  const foreign = /^https?:/.test(url.protocol) && url.origin !== URL.parse(base)?.origin;
  try {
    return foreign ? url.href : decodeURI(path);
  } catch {
    return path;
  }
}
