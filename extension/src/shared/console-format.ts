// Joins the arguments of a console call as DevTools does.

// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colours start with the escape character.
const COLOURS = /\u001b\[[\d;]*m/g;

/** `hasFormat` says that the first was a string, whose codes such as `%s` then take the others. Styles are dropped. */
export function formatted<Value>(values: (string | Value)[], hasFormat: boolean): (string | Value)[] {
  const [first, ...rest] = values;
  if (first === undefined) return [];
  const pieces = hasFormat && rest.length && typeof first === "string" ? first.split(/(%[%sdifoOc])/) : [first];
  const filled = pieces.map((piece, index) => {
    if (index % 2 === 0) return piece;
    if (piece === "%%") return "%";
    const value = rest.shift();
    return value === undefined ? piece : piece === "%c" ? "" : value;
  });
  return [...filled, ...rest.flatMap((value) => [" ", value])].map((part) =>
    typeof part === "string" ? part.replace(COLOURS, "") : part,
  );
}
