// ARIA roles: the author's when it is valid, else the one that the HTML element implies.

import { closest, parentOf } from "../dom";

export const wordSet = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

export const ROLES = wordSet(`
  alert alertdialog application article banner blockquote button caption cell checkbox code columnheader combobox
  complementary contentinfo definition deletion dialog directory document emphasis feed figure form generic grid
  gridcell group heading img insertion link list listbox listitem log main mark marquee math menu menubar menuitem
  menuitemcheckbox menuitemradio meter navigation none note option paragraph progressbar radio radiogroup region row
  rowgroup rowheader scrollbar search searchbox separator slider spinbutton status strong subscript superscript switch
  tab table tablist tabpanel term textbox time timer toolbar tooltip tree treegrid treeitem`);

/** The roles of things that a person operates. */
export const WIDGET_ROLES = wordSet(`
  button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio searchbox slider
  spinbutton switch tab textbox treeitem`);

export const HEADINGS = "h1,h2,h3,h4,h5,h6,[role=heading]";
export const TABLES = "table,[role=table],[role=grid],[role=treegrid]";

const SYNONYMS = new Map([
  ["presentation", "none"],
  ["image", "img"],
]);

const byTag = (table: Record<string, string>) =>
  new Map(Object.entries(table).flatMap(([role, tags]) => tags.split(" ").map((tag) => [tag, role] as const)));

const TAG_ROLES = byTag({
  article: "article",
  blockquote: "blockquote",
  button: "button",
  caption: "caption",
  code: "code",
  complementary: "aside",
  definition: "dd",
  deletion: "del",
  dialog: "dialog",
  document: "html",
  emphasis: "em",
  figure: "figure",
  group: "details fieldset optgroup",
  heading: "h1 h2 h3 h4 h5 h6",
  img: "svg",
  insertion: "ins",
  list: "menu ol ul",
  listbox: "datalist",
  listitem: "li",
  main: "main",
  mark: "mark",
  math: "math",
  meter: "meter",
  navigation: "nav",
  option: "option",
  paragraph: "p",
  progressbar: "progress",
  row: "tr",
  rowgroup: "tbody tfoot thead",
  search: "search",
  separator: "hr",
  status: "output",
  strong: "strong",
  subscript: "sub",
  superscript: "sup",
  table: "table",
  term: "dfn dt",
  textbox: "textarea",
  time: "time",
});

const INPUT_ROLES = byTag({
  button: "button file image reset submit",
  checkbox: "checkbox",
  generic: "hidden",
  radio: "radio",
  searchbox: "search",
  slider: "range",
  spinbutton: "number",
});

/** Parts that lose their meaning with the list or table that they belong to. */
const OWNERS = new Map([
  ["li", "ol,ul,menu"],
  ["dd", "dl"],
  ["dt", "dl"],
  ...["tbody", "td", "tfoot", "th", "thead", "tr"].map((tag) => [tag, "table"] as const),
]);

const SECTIONS = "article,aside,main,nav,section,[role=article],[role=complementary],[role=main],[role=navigation]";
const NAMED = "[aria-label],[aria-labelledby]";
const EXPOSED = `${NAMED},[aria-describedby],[aria-controls],[aria-live],[aria-owns],[aria-current],[tabindex]`;
const FOCUSABLE = ":is(a,area):any-link,:is(button,input,select,textarea):enabled,summary";

/** The element's role: "generic" if it has none, "none" if it is presentational. */
export function roleOf(element: Element): string {
  const explicit = explicitRole(element);
  if (explicit && explicit !== "none") return explicit;
  // ARIA ignores "none" on whatever can be focused or is described.
  if ((explicit || hasPresentationalOwner(element)) && !element.matches(`${EXPOSED},${FOCUSABLE}`)) return "none";
  return implicitRole(element);
}

function explicitRole(element: Element): string | undefined {
  return element
    .getAttribute("role")
    ?.toLowerCase()
    .split(/\s+/)
    .map((word) => SYNONYMS.get(word) ?? word)
    .find((word) => ROLES.has(word));
}

function hasPresentationalOwner(element: Element): boolean {
  const owners = OWNERS.get(element.localName);
  const owner = owners && element.closest(owners);
  return !!owner && explicitRole(owner) === "none" && !owner.matches(EXPOSED);
}

function implicitRole(element: Element): string {
  switch (element.localName) {
    case "a":
    case "area":
      return element.matches(":any-link") ? "link" : "generic";
    case "input":
      return element instanceof HTMLInputElement ? inputRole(element) : "generic";
    case "select":
      return element instanceof HTMLSelectElement && (element.multiple || element.size > 1) ? "listbox" : "combobox";
    case "img":
      return element.getAttribute("alt") === "" && !element.matches(`${EXPOSED},[title]`) ? "none" : "img";
    case "header":
      return isInSection(element) ? "generic" : "banner";
    case "footer":
      return isInSection(element) ? "generic" : "contentinfo";
    case "form":
      return element.matches(NAMED) ? "form" : "generic";
    case "section":
      return element.matches(NAMED) ? "region" : "generic";
    case "td":
      return element.closest("table")?.matches("[role=grid],[role=treegrid]") ? "gridcell" : "cell";
    case "th":
      return headerRole(element);
    default:
      return TAG_ROLES.get(element.localName) ?? "generic";
  }
}

function inputRole(input: HTMLInputElement): string {
  const role = INPUT_ROLES.get(input.type) ?? "textbox";
  return (role === "textbox" || role === "searchbox") && input.list ? "combobox" : role;
}

function isInSection(element: Element): boolean {
  const parent = parentOf(element);
  return !!parent && closest(parent, (at) => at.matches(SECTIONS)) !== null;
}

function headerRole(cell: Element): string {
  const scope = cell.getAttribute("scope")?.toLowerCase();
  if (scope) return scope.startsWith("row") ? "rowheader" : "columnheader";
  const besideData = [cell.previousElementSibling, cell.nextElementSibling].some(
    (other) => other?.localName === "td" && other.hasChildNodes(),
  );
  return besideData ? "rowheader" : "columnheader";
}

/** The tags whose role depends on their attributes or place, by the roles that they can have. */
const VARIABLE_TAGS = Object.entries({
  "a,area": "link",
  footer: "contentinfo",
  form: "form",
  header: "banner",
  img: "img",
  input: "button checkbox combobox radio searchbox slider spinbutton textbox",
  section: "region",
  select: "combobox listbox",
  td: "cell gridcell",
  th: "columnheader rowheader",
});

/** CSS for every element that might have the role, so that the browser can do the first sifting. */
export function cssForRole(role: string): string {
  if (role === "generic" || role === "none") return "*";
  const fixed = [...TAG_ROLES].filter(([, implied]) => implied === role);
  const variable = VARIABLE_TAGS.filter(([, roles]) => roles.split(" ").includes(role));
  return ["[role]", ...[...fixed, ...variable].map(([tags]) => tags)].join(",");
}

/** The depth of a heading, or of an item that states one. */
export function levelOf(element: Element): number | undefined {
  const stated = Number(element.getAttribute("aria-level"));
  if (Number.isInteger(stated) && stated > 0) return stated;
  return /^h[1-6]$/.test(element.localName) ? Number(element.localName[1]) : undefined;
}
