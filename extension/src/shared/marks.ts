// Marks that a frame leaves in its text for the worker. They are made of control characters,
// which page text never carries unescaped.

const REF = "\u0001";
const FRAME = "\u0002";

export const refMark = (index: number): string => `${REF}${String(index).padStart(4, "0")}${REF}`;
export const frameMark = (index: number): string => `${FRAME}${index}${FRAME}`;

export const REF_MARKS = new RegExp(`${REF}(\\d+)${REF}`, "g");
/** Matches a whole line, and captures its indentation. */
export const FRAME_MARK_LINE = new RegExp(`^( *)${FRAME}(\\d+)${FRAME}$`);

/** Ends the address of a request that Firefox's content script makes, which is then kept out of the logs. */
export const OWN_REQUEST = "#tabwire-own";
