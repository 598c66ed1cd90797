// Where the person is in the list, kept through a change to it and through a visit to a session's page.
import { byId, main } from "./dom";
import { toast } from "./toast";

export interface Place {
  /** The address's query: the search and the page. */
  query: string;
  scroll: number;
  /** The row that they were on, and how far down the window that was. */
  row: string;
  top: number;
  /** That row's record, then those that would take its place. */
  records: string[];
}

const PLACE = "place";
/** Set on the way back to the list, to what it should say on arrival. */
const RETURNING = "returning";

export const rows = (): HTMLElement[] => [...document.querySelectorAll<HTMLElement>(".item")];

export const rowOf = (element: Element | null): HTMLElement | undefined =>
  element?.closest<HTMLElement>(".item") ?? undefined;

export const focusRow = (row: Element | undefined): void =>
  row?.querySelector<HTMLElement>(".name")?.focus({ preventScroll: true });

export function inSight(row: HTMLElement): boolean {
  const { top, bottom } = row.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

export function placeAt(element: Element | null): Place {
  const row = rowOf(element);
  const records = rows().map(({ dataset }) => dataset.record as string);
  const at = row ? rows().indexOf(row) : 0;
  return {
    query: location.search,
    scroll: scrollY,
    row: row?.id ?? "",
    top: row?.getBoundingClientRect().top ?? 0,
    records: row ? [...records.slice(at), ...records.slice(0, at).reverse()] : [],
  };
}

export function returnTo(place: Place): void {
  const same = rows().find(({ id }) => id === place.row);
  if (same) scrollBy(0, same.getBoundingClientRect().top - place.top);
  else scrollTo(0, place.scroll);
  const shown = new Map(
    rows()
      .filter(inSight)
      .map((row) => [row.dataset.record, row]),
  );
  focusRow(place.records.map((record) => shown.get(record)).find(Boolean));
}

const savedPlace = (): Place | null => JSON.parse(sessionStorage.getItem(PLACE) ?? "null");

/** `forGood` is for a page that is no more, and so leaves no entry in the history. */
export function backToList(saying = "", forGood = false): void {
  sessionStorage.setItem(RETURNING, saying);
  location[forGood ? "replace" : "assign"](byId<HTMLAnchorElement>("back").href);
}

function keepListPlace(): void {
  const saying = sessionStorage.getItem(RETURNING);
  sessionStorage.removeItem(RETURNING);
  const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const place = savedPlace();
  if ((saying !== null || arrival?.type !== "navigate") && place?.query === location.search) returnTo(place);
  if (saying) toast(saying);
  addEventListener("pagehide", () => sessionStorage.setItem(PLACE, JSON.stringify(placeAt(document.activeElement))));
}

function keepWayBack(): void {
  const back = byId<HTMLAnchorElement>("back");
  back.search = savedPlace()?.query ?? "";
  back.addEventListener("click", () => sessionStorage.setItem(RETURNING, ""));
}

export const keepPlace = (): void => ("list" in main.dataset ? keepListPlace() : keepWayBack());
