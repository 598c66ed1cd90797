// The refs that a run has been shown in this document.

import { setNewest } from "../../shared/bounded";
import { Failure } from "../../shared/failure";
import { clip, quote } from "../../shared/text";
import { isRendered } from "../dom";
import { isPager } from "../naming/wording";
import { watchActivity } from "../watch/changes";
import { watchScene } from "./aftermath";
import { causedByBatch, forgetCauses, noteOpEnded } from "./caused";
import { Contexts, currentContexts, MENU } from "./context";
import { changeOfSubject, driftOf, driftSince, succeeds } from "./drift";
import type { Fate } from "./following";
import { type Identified, type Identity, identify, inRowAsSeen, likenessOf } from "./identity";
import { same } from "./row";
import { controlsMentioning } from "./search";
import { surfaceOf } from "./surface";
import { heirOn, type Trail, trailTo } from "./trail";

const MOST_ENTRIES = 20_000;
/** A ref whose node has gone is kept for a successor, but a page that keeps redrawing must not fill the heap. */
const MOST_GONE = 500;
const SWEEP_EVERY = 100;
const MOST_RUNS = 32;

interface Entry {
  ref: number;
  node: WeakRef<Element>;
  identity: Identity;
  /** Another control read exactly the same, so no successor could be told from it. */
  ambiguous: boolean;
  /** Its node is known to have gone to another control that reads the same. */
  retired?: boolean;
  /** Kept for a pager, which is known by its place: the text around it changes with every turn. */
  trail: Trail | undefined;
}

class Ledger {
  private readonly byRef = new Map<number, Entry>();
  private readonly byNode = new WeakMap<Element, Entry>();
  private readonly byLikeness = new Map<string, Entry>();
  private warned: number | undefined;
  private recorded = 0;

  has(ref: number): boolean {
    return this.byRef.has(ref);
  }

  /** The ref that this control already has, and whether the agent has seen it just as it is. */
  known(element: Element, now: Identified, ambiguous: boolean, contexts: Contexts): { ref: number; current: boolean } {
    const own = this.byNode.get(element);
    if (own) {
      const judged =
        own.identity.bySurroundings === now.identity.bySurroundings
          ? now
          : identify(element, contexts, own.identity.bySurroundings);
      const drift = driftOf(own.identity, judged, contexts);
      const current =
        drift === "none" &&
        own.ambiguous === ambiguous &&
        JSON.stringify(own.identity) === JSON.stringify(now.identity);
      return { ref: drift === "recycled" ? 0 : own.ref, current };
    }
    const earlier = this.byLikeness.get(likenessOf(now.identity));
    const inherits =
      earlier &&
      !earlier.ambiguous &&
      !ambiguous &&
      !earlier.node.deref()?.isConnected &&
      succeeds(earlier.identity, now, contexts);
    return { ref: inherits ? earlier.ref : 0, current: false };
  }

  /** The element's ref, if it is still what the agent saw. */
  refOf(element: Element): number | undefined {
    const entry = this.byNode.get(element);
    return entry && driftSince(entry.identity, element) === "none" ? entry.ref : undefined;
  }

  record(ref: number, element: Element, identity: Identity, ambiguous: boolean): void {
    const previous = this.byRef.get(ref);
    if (previous) this.drop(previous);
    // The node's old number stays on file, so that its use is refused with the reason.
    const trail = isPager(identity.own) && !identity.depth ? trailTo(element) : undefined;
    const entry = { ref, node: new WeakRef(element), identity, ambiguous, trail };
    this.byRef.set(ref, entry);
    this.byNode.set(element, entry);
    this.byLikeness.set(likenessOf(identity), entry);
    if (this.byRef.size > MOST_ENTRIES) this.drop(this.byRef.values().next().value as Entry);
    if (++this.recorded % SWEEP_EVERY === 0 && this.byRef.size > MOST_GONE) this.sweep();
  }

  private sweep(): void {
    const gone = [...this.byRef.values()].filter(({ node }) => !node.deref()?.isConnected);
    for (const entry of gone.slice(0, -MOST_GONE)) this.drop(entry);
  }

  private drop(entry: Entry): void {
    this.byRef.delete(entry.ref);
    const node = entry.node.deref();
    if (node && this.byNode.get(node) === entry) this.byNode.delete(node);
    const likeness = likenessOf(entry.identity);
    if (this.byLikeness.get(likeness) === entry) this.byLikeness.delete(likeness);
  }

  /** The ref's element, or undefined while it is gone. Throws if the node has become something else. */
  resolve(ref: number): { element: Element; identity: Identity } | undefined {
    if (watchActivity() === undefined) forgetCauses();
    const entry = this.byRef.get(ref);
    if (!entry || entry.retired) return undefined;
    const { identity } = entry;
    const element = entry.node.deref();
    if (element?.isConnected) {
      // A hidden element has no readable label or row to judge it by; no op will reach it either.
      if (isRendered(element) || surfaceOf(element)) refuseDrift(`e${ref}`, element, identity);
      return { element, identity };
    }
    const successor = this.successorOf(entry);
    if (!successor) return this.pagerInPlaceOf(entry);
    if (this.byNode.has(successor)) return undefined;
    this.record(ref, successor, identity, false);
    return { element: successor, identity };
  }

  /** The pager that the batch has had drawn where this one was. */
  private pagerInPlaceOf({ ref, trail, identity: seen, ambiguous }: Entry): ReturnType<Ledger["resolve"]> {
    const contexts = new Contexts();
    const fits = (heir: Element) =>
      !this.byNode.has(heir) && causedByBatch(heir) && contexts.namingOf(heir).text === seen.own;
    const element = trail && heirOn(trail, fits);
    if (!element) return undefined;
    const identity = { ...identify(element, contexts, seen.bySurroundings).identity, bySection: seen.bySection };
    this.record(ref, element, identity, ambiguous);
    return { element, identity };
  }

  /** Scrolling a virtual list to a control can hand its row to another node. The ref then goes along. */
  followScroll(element: Element): void {
    const entry = this.byNode.get(element);
    const successor = entry && this.successorOf(entry);
    if (successor) this.record(entry.ref, successor, entry.identity, false);
  }

  /** One of several rows that read the same has gone, but its node has not: the later ones have all moved up. */
  private retireFrom(row: Element): void {
    for (let at: Element | null = row; at; at = at.nextElementSibling) {
      for (const node of at.querySelectorAll("*")) {
        const entry = this.byNode.get(node);
        if (!entry?.ambiguous) continue;
        entry.retired = true;
        this.byNode.delete(node);
      }
    }
  }

  private successorOf({ identity: seen, ambiguous }: Entry): Element | undefined {
    if (ambiguous) return undefined;
    const contexts = new Contexts();
    const among = (texts: string[]): Identified[] =>
      controlsMentioning([seen.source === "words" ? seen.own : "", ...seen.captions, ...texts])
        .map((element) => identify(element, contexts, seen.bySurroundings))
        .filter((found) => succeeds(seen, found, contexts));
    const exact = among(seen.row).filter((found) => same(seen.row, inRowAsSeen(seen, found, contexts).identity.row));
    const matches = exact.length || !seen.name ? exact : among(seen.tie === "none" ? [] : seen.name.split("#"));
    return matches.length === 1 ? matches[0]?.element : undefined;
  }

  labelOf(ref: number): string {
    return this.byRef.get(ref)?.identity.label ?? "";
  }

  /**
   * A control may stay as it was while what it acts on is exchanged: a pane shows another record, a dialog
   * asks another question. It is refused once only, since some headings never stop changing.
   */
  refuseNewSubject(ref: number, element: Element, seen: Identity): void {
    const repeated = this.warned === ref;
    this.warned = undefined;
    if (repeated || element.closest(`a[href],${MENU}`)) return;
    const change = changeOfSubject(seen, element);
    if (!change) return;
    this.warned = ref;
    const [was, now] = change.map((text) => quote(clip(text, 80)));
    throw new Failure(
      "stale_ref",
      `e${ref} ${quote(clip(seen.label, 60))} was under ${was} and is now under ${now}; look at the page, and repeat the op if it still fits`,
    );
  }

  /**
   * An op may change its own row, as a stepper does its quantity, or its own label. Call this before the op, and `finish`
   * after: the row's refs stay good if it is provably the same row.
   */
  followRow(element: Element, edits: boolean): { fate: () => Fate; finish: () => void } {
    const before = currentContexts();
    const own = identify(element, before, this.byNode.get(element)?.identity.bySurroundings);
    const inRow = own.row && !own.row.reread ? [...own.row.element.querySelectorAll("*")].slice(0, 300) : [];
    const members = [...new Set([element, ...inRow])].flatMap((member) => {
      const entry = this.byNode.get(member);
      const current = entry && driftSince(entry.identity, member, before) === "none";
      return current ? { ref: entry.ref, element: member, identity: entry.identity, ambiguous: entry.ambiguous } : [];
    });
    const hasRef = (node: Element) => this.byNode.has(node);
    const watched = watchScene({ own, members, edits, taken: this.labelsAround(element), hasRef }, before);
    const twin = this.byNode.get(element)?.ambiguous && own.identity.depth ? own.row?.element : undefined;
    const lastRow = twin?.parentElement?.lastElementChild;
    const finish = () => {
      noteOpEnded();
      if (twin?.isConnected && !lastRow?.isConnected) return this.retireFrom(twin);
      // A ref that has gone to another node meanwhile stays there.
      const untouched = new Set(
        members.flatMap(({ ref, element: node }) => (this.byNode.get(node)?.ref === ref ? ref : [])),
      );
      for (const { ref, element: node, identity, ambiguous } of watched.members())
        if (untouched.has(ref)) this.record(ref, node, identity, ambiguous);
    };
    return { fate: watched.fate, finish };
  }

  /** The labels that the agent has seen on like controls close by. */
  private labelsAround(element: Element): Set<string> {
    const around = element.parentElement?.parentElement?.parentElement ?? document;
    const others = Iterator.from(around.getElementsByTagName(element.localName)).take(300);
    return new Set(
      [...others].flatMap((other) => (other === element ? [] : (this.byNode.get(other)?.identity.own ?? []))),
    );
  }
}

export function refuseDrift(name: string, element: Element, seen: Identity): void {
  const contexts = currentContexts();
  const now = identify(element, contexts, seen.bySurroundings);
  if (driftOf(seen, now, contexts) === "none") return;
  const say = ({ label, nearby, captions, row, entries, values, section, bySection }: Identity) => {
    const place = [
      bySection || seen.bySection ? section : "",
      ...captions,
      ...(row.length ? row : [nearby]),
      values || entries.join(" "),
    ]
      .join(" ")
      .trim();
    return quote(clip(label, 60)) + (place ? ` in ${quote(clip(place, 80))}` : "");
  };
  throw new Failure(
    "stale_ref",
    `${name} was ${say(seen)} and is now ${say(now.identity)}; choose a ref from the page as it is now`,
  );
}

/** For as long as the document lives. */
const ledgers = new Map<string, Ledger>();

export function ledgerOf(run: string): Ledger {
  return setNewest(ledgers, run, ledgers.get(run) ?? new Ledger(), MOST_RUNS);
}
