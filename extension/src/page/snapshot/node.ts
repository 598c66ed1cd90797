// A snapshot's nodes, and how they are written as YAML.

import { quote } from "../../shared/text";

export interface TreeNode {
  element: Element;
  role: string;
  name: string;
  /** States such as "checked" or "level=2", in the order in which they are printed. */
  states: string[];
  hasRef: boolean;
  pointer: boolean;
  /** Whether a person can operate it. */
  control: boolean;
  properties: [name: string, value: string][];
  children: Child[];
  /** Our own words about what is missing from the children. */
  note?: string;
}

export type Child = TreeNode | string;

export interface Marks {
  refMark(element: Element): string;
  frameMark(frame: Element): string;
}

/** One line, or an iframe's two. It is written only if it is kept, since writing it hands out a ref. */
export type Line = (marks: Marks) => string;

const BREAKS_PLAIN = /:(\s|$)|\s#|[{}`]/;
const NOT_A_STRING = /^(y|n|yes|no|true|false|on|off|null|~|[-+]?\.(inf|nan))$/i;

function scalar(text: string): string {
  const quoted = quote(text);
  const plain =
    !/^[-[\]&*,?!>|@"'#%\s]|\s$/.test(text) &&
    !BREAKS_PLAIN.test(text) &&
    !NOT_A_STRING.test(text) &&
    !/\\[ubf]/.test(quoted) &&
    !/[\n\r\t]/.test(text) &&
    Number.isNaN(Number(text));
  return plain ? text : quoted;
}

function keyOf(node: TreeNode, marks: Marks): string {
  const named = node.name ? `${node.role} ${quote(node.name)}` : node.role;
  const attributes = [
    ...node.states,
    ...(node.hasRef ? [`ref=${marks.refMark(node.element)}`] : []),
    ...(node.pointer ? ["cursor=pointer"] : []),
  ];
  const tail = attributes.map((attribute) => ` [${attribute}]`).join("");
  return BREAKS_PLAIN.test(named) ? `'${named.replaceAll("'", "''")}${tail}'` : named + tail;
}

export function* linesOf(children: Child[], indent = ""): Generator<Line> {
  const inner = `${indent}  `;
  for (const child of children) {
    if (typeof child === "string") {
      yield () => `${indent}- text: ${scalar(child)}`;
      continue;
    }
    const start = (marks: Marks) => `${indent}- ${keyOf(child, marks)}`;
    const [first] = child.children;
    if (child.role === "iframe") {
      yield (marks) => `${start(marks)}:\n${inner}${marks.frameMark(child.element)}`;
    } else if (!child.properties.length && child.children.length <= 1 && typeof first !== "object") {
      yield (marks) => (first === undefined ? start(marks) : `${start(marks)}: ${scalar(first)}`);
    } else {
      yield (marks) => `${start(marks)}:`;
      for (const [name, value] of child.properties) yield () => `${inner}- /${name}: ${scalar(value)}`;
      yield* linesOf(child.children, inner);
    }
    if (child.note) yield () => `${inner}# ${child.note}`;
  }
}
