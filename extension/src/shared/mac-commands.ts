// macOS turns editing chords into commands before the browser sees them, so a made-up key must bring its own.
import { modifiersIn } from "./keys";

/** Ends the name of a move that also selects. */
export const SELECTING = "AndModifySelection";

/** By chord. */
export type Commands = Record<string, string>;

/** With Shift, each of these also selects. */
const MOVES: Commands = {
  "Meta+arrowleft": "moveToLeftEndOfLine",
  "Meta+arrowright": "moveToRightEndOfLine",
  "Meta+arrowup": "moveToBeginningOfDocument",
  "Meta+arrowdown": "moveToEndOfDocument",
  "Alt+arrowleft": "moveWordLeft",
  "Alt+arrowright": "moveWordRight",
  "Control+a": "moveToBeginningOfParagraph",
  "Control+e": "moveToEndOfParagraph",
  "Control+b": "moveBackward",
  "Control+f": "moveForward",
  "Control+p": "moveUp",
  "Control+n": "moveDown",
};
const EDITS: Commands = {
  "Meta+a": "selectAll",
  "Meta+c": "copy",
  "Meta+v": "paste",
  "Meta+x": "cut",
  "Meta+z": "undo",
  "Shift+Meta+z": "redo",
  "Meta+backspace": "deleteToBeginningOfLine",
  "Alt+backspace": "deleteWordBackward",
  "Alt+delete": "deleteWordForward",
  "Control+h": "deleteBackward",
  "Control+d": "deleteForward",
  "Control+k": "deleteToEndOfParagraph",
  "Control+t": "transpose",
  "Control+y": "yank",
};

export function commandIn(moves: Commands, edits: Commands, key: string, modifiers: number): string | undefined {
  const held = modifiersIn(modifiers);
  const chord = [...held.filter((name) => name !== "Shift"), key.toLowerCase()].join("+");
  if (!held.includes("Shift")) return moves[chord] ?? edits[chord];
  return moves[chord] ? moves[chord] + SELECTING : edits[`Shift+${chord}`];
}

export const macCommand = (key: string, modifiers: number): string | undefined =>
  commandIn(MOVES, EDITS, key, modifiers);
