// A tab's history, which Firefox shows no extension. The page knows the entries of its own origin, and of the others
// there is only what was seen while the tab was driven.
import type { DrivenTab } from "../driver/driver";
import type { Navigated } from "./moves";
import { probe } from "./probe";

const MOST_ENTRIES = 50;

const originOf = (url: string | undefined): string | undefined => URL.parse(url ?? "")?.origin;

/** The tabs whose page came straight of a POST. It takes no listener for requests: a GET form leaves a `?`. */
export const postedTabs = new Set<number>();

export function notePosted(tab: number, { url, transitionType, transitionQualifiers = [] }: Navigated): void {
  if (transitionType === "reload") return;
  const isPost = transitionType === "form_submit" && !transitionQualifiers.includes("server_redirect");
  if (isPost && !url.includes("?")) postedTabs.add(tab);
  else postedTabs.delete(tab);
}

export class History {
  private trail: string[] = [];
  private at = -1;

  constructor(private readonly tab: DrivenTab) {}

  /** Call for each document of the top frame. */
  note({ url, transitionType, transitionQualifiers = [] }: Navigated): void {
    const { trail, at } = this;
    if (transitionType === "reload" || trail[at] === url) return;
    if (!transitionQualifiers.includes("forward_back")) {
      this.trail = [...trail.slice(0, at + 1), url].slice(-MOST_ENTRIES);
      this.at = this.trail.length - 1;
    } else if (trail[at - 1] === url) this.at--;
    else if (trail[at + 1] === url) this.at++;
    else [this.trail, this.at] = [[url], 0];
  }

  clear(): void {
    [this.trail, this.at] = [[], -1];
  }

  /** The address one step away: empty if it is unknown, and undefined if there is none for sure. */
  async beside(step: number): Promise<string | undefined> {
    const page = await probe(this.tab);
    const seen = this.trail[this.at + step];
    if (typeof page !== "object") return seen ?? "";
    if (page.historyLength === 1) return undefined;
    return page.entries[page.index + step] ?? (seen && originOf(seen) !== page.origin ? seen : "");
  }
}
