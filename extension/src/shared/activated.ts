/** What imitated input has activated that only the worker can carry out: an address to open, or a file input's handle. */
export type Activated = { tab: string; form?: FormRules | undefined } | { chooser: string };

/** The origin of a form's document, and the content policies in its markup. */
export interface FormRules {
  origin: string;
  policies: string[];
}
