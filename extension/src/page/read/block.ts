/** A paragraph, heading, list item, table row or code listing, written as Markdown. */
export interface Block {
  text: string;
  /** Set on what starts a section: 1 to 6 for headings, TERM_LEVEL and up for terms, 0 for the end of the main content. */
  level?: number;
  /** The level of the term whose description this is part of. */
  under?: number;
  /** Table rows and list items follow their own kind with no blank line. A note is our own words on a grid. */
  kind?: "item" | "row" | "header" | "first-row" | "note";
}

export const TERM_LEVEL = 7;
