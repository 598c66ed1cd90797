// The search box, and the keys that move through the list.
import { main } from "./dom";
import { focusRow, inSight, rowOf, rows } from "./place";
import { refresh, refreshed } from "./refresh";

const searchBox = (): HTMLInputElement | null => document.querySelector("#search");

function search(text: string): void {
  history.replaceState(null, "", text ? `?${new URLSearchParams({ q: text })}` : location.pathname);
  void refresh();
}

function clearSearch(): void {
  const box = searchBox();
  if (!box?.value) return;
  box.value = "";
  search("");
}

function goTo(row: HTMLElement | undefined): void {
  focusRow(row);
  row?.scrollIntoView({ block: "nearest" });
}

let turning = false;

async function turnPage(step: 1 | -1): Promise<void> {
  const link = document.querySelector<HTMLAnchorElement>(step > 0 ? "#older" : "#newer");
  if (!link) return;
  turning = true;
  history.pushState(null, "", link.href);
  await refresh();
  turning = false;
  scrollTo(0, step > 0 ? 0 : document.body.scrollHeight);
  goTo(step > 0 ? rows().find((row) => row.matches(".rows > *")) : rows().at(-1));
}

/** Goes on from the row that has the focus, unless the person has scrolled away from that. */
function move(step: 1 | -1): void {
  if (turning) return;
  const inOrder = step > 0 ? rows() : rows().reverse();
  const current = rowOf(document.activeElement);
  const isAhead = (row: HTMLElement) => {
    const { top, bottom } = row.getBoundingClientRect();
    return step > 0 ? top >= 0 : bottom <= innerHeight;
  };
  const next =
    current && inSight(current) ? inOrder[inOrder.indexOf(current) + 1] : (inOrder.find(isAhead) ?? inOrder.at(-1));
  if (next) goTo(next);
  else void turnPage(step);
}

async function toFirstResult(): Promise<void> {
  searchBox()?.blur();
  await refreshed();
  if (rows().length) goTo(rows()[0]);
  else searchBox()?.focus();
}

type Keys = Record<string, (() => unknown) | undefined>;

const inSearchBox: Keys = { ArrowDown: toFirstResult, Enter: toFirstResult, Escape: () => searchBox()?.blur() };
const onRow: Keys = { ArrowDown: () => move(1), ArrowUp: () => move(-1) };
const inList: Keys = {
  "/": () => {
    searchBox()?.focus();
    searchBox()?.select();
  },
  j: () => move(1),
  k: () => move(-1),
  Escape: clearSearch,
};
const inRecord: Keys = { u: () => document.getElementById("back")?.click() };

function keysAt(target: Element): Keys {
  if (target === searchBox()) return inSearchBox;
  if (!("list" in main.dataset)) return inRecord;
  return rowOf(target) ? { ...inList, ...onRow } : inList;
}

export function serveKeys(): void {
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || document.querySelector("dialog[open]"))
      return;
    const action = keysAt(event.target as Element)[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  });
  document.addEventListener("input", ({ target }) => {
    const box = searchBox();
    if (box && target === box) search(box.value);
  });
  addEventListener("popstate", () => {
    const box = searchBox();
    if (!box) return;
    box.value = new URLSearchParams(location.search).get("q") ?? "";
    void refresh();
  });
}
