export const main = document.querySelector("main") as HTMLElement;

/** For the elements that every page has. */
export const byId = <T extends HTMLElement>(id: string): T => document.getElementById(id) as T;

export const parsePage = async (response: Response): Promise<Document> =>
  new DOMParser().parseFromString(await response.text(), "text/html");

export const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** Leaves equal text alone, so that a screen reader does not say it again. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}
