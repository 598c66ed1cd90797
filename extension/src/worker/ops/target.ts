// Finds the element that an op names, in whichever frame it is, waiting for it if need be.
import type { Located, Location, Purpose, Query } from "../../page/act/locate";
import { splitFrames } from "../../page/selectors/parse";
import { Failure, failsAs } from "../../shared/failure";
import { clip, quote } from "../../shared/text";
import { DocumentGone, skipFrame, TOP, Unreadable } from "../tab/frames";
import { sleep } from "../time";
import { giveRefs, memoryOf, refNumber } from "../view/refs";
import type { Work } from "../work";

export interface Naming {
  ref?: string | undefined;
  selector?: string | undefined;
  text?: string | undefined;
}

export interface Target extends Located {
  frame: number;
  /** How the reply calls it: its ref or selector, and its label. */
  name: string;
}

interface Wanted {
  purpose: Purpose;
  until: number;
  /** Whether a disabled element will do. */
  evenDisabled?: boolean;
  evenHidden?: boolean;
  anyMatch?: boolean;
}

/** `unsearched` is set if a frame that might have the text did not answer. */
type Sought = { frame: number; location: Location; unsearched?: boolean };

/** Tries until `attempt` gives something or the time is up; always at least once. */
export async function poll<T>(
  work: Work,
  until: number,
  attempt: () => Promise<T | undefined>,
): Promise<T | undefined> {
  for (let pause = 15; ; pause = Math.min(pause * 1.5, 120)) {
    work.signal.throwIfAborted();
    if (work.tab.closed) throw work.tab.closedFailure();
    const found = await attempt().catch((error) => (error instanceof DocumentGone ? undefined : Promise.reject(error)));
    if (found !== undefined || Date.now() >= until) return found;
    await sleep(Math.min(pause, until - Date.now()));
  }
}

export function writtenAs({ ref, selector, text }: Naming): string {
  const written = (ref ?? selector)?.trim();
  if (written === undefined) return `the text ${quote(clip(text ?? "", 60))}`;
  return refNumber(written) === undefined ? quote(clip(written, 120)) : written;
}

export function named(naming: Naming, found: Located, frame: number): Target {
  const written = writtenAs(naming);
  const handle = found.ref === undefined || written.startsWith("f") ? written : `e${found.ref}`;
  const labelled = naming.text === undefined ? found.label !== "" : found.ref !== undefined;
  return { ...found, frame, name: labelled ? `${handle} ${quote(found.label)}` : handle };
}

/** The question to put to the top frame, unless the element is known to lie in another. */
export function queryInTop(work: Work, { ref, selector, text }: Naming, purpose: Purpose): Query | undefined {
  const written = ref ?? selector;
  if (written === undefined) return { text: text ?? "", purpose };
  const [part = "", inner] = splitFrames(written);
  if (inner !== undefined) return undefined;
  const number = refNumber(part);
  if (number === undefined) return { selector: part, purpose };
  return (memoryOf(work).frameOfRef.get(number) ?? TOP) === TOP ? { ref: number, purpose } : undefined;
}

export async function findTarget(work: Work, naming: Naming, wanted: Wanted): Promise<Target> {
  const written = writtenAs(naming);
  let failure = absence(written, { missing: "none" });
  const target = await poll(work, wanted.until, async () => {
    const { frame, location, unsearched } = await seek(work, naming, wanted);
    if ("several" in location) throw await ambiguity(work, written, frame, location);
    if (unsearched) {
      const [kind, known] = "found" in location ? (["ambiguous", "also "] as const) : (["not_found", ""] as const);
      failure = new Failure(kind, `${written} may ${known}be in a frame that does not answer; use a ref, or try again`);
      return undefined;
    }
    if ("missing" in location) {
      failure = absence(written, location);
      if (location.missing === "unknown") throw failure;
      return undefined;
    }
    const found = named(naming, location.found, frame);
    failure = new Failure("not_actionable", `${found.name} is disabled; do first what the page needs to enable it`);
    return found.disabled && !wanted.evenDisabled ? undefined : found;
  });
  if (!target) throw failure;
  return target;
}

/** The element to look at, if one is named. Nothing is done to it, so it may be disabled. */
export async function findNamed(work: Work, { ref, selector }: Naming, until: number, evenHidden = false) {
  if ((ref ?? selector) === undefined) return undefined;
  return findTarget(work, { ref, selector }, { purpose: "any", until, evenDisabled: true, evenHidden });
}

function absence(written: string, { missing, label }: Extract<Location, { missing: string }>): Failure {
  const named = label ? `${written} ${quote(clip(label, 60))}` : written;
  if (missing === "unknown")
    return new Failure(
      "stale_ref",
      `${written} is not a ref of this page: it is long gone, or from an earlier page or another tab; use a ref from the page as it is now`,
    );
  if (missing === "gone")
    return new Failure("stale_ref", `${named} is gone from the page; use a ref from the page as it is now`);
  if (missing === "hidden") return new Failure("not_actionable", `${named} is hidden; open what holds it first`);
  return new Failure("not_found", `nothing matches ${written}; look at the page and use a ref`);
}

async function ambiguity(
  work: Work,
  written: string,
  frame: number,
  { several, count }: Extract<Location, { count: number }>,
): Promise<Failure> {
  await giveRefs(
    work,
    several.map((shown) => ({ frame, shown })),
  );
  const listed = several.map(
    ({ ref, label, context }) => `e${ref} ${quote(clip(label, 60))}${context ? ` in ${quote(context)}` : ""}`,
  );
  return new Failure(
    "ambiguous",
    `${written} matches ${count} elements: ${listed.join(", ")}${count > several.length ? ", …" : ""}; use one of these refs`,
  );
}

async function seek(
  work: Work,
  { ref, selector, text }: Naming,
  { purpose, anyMatch = false, evenHidden = false }: Wanted,
): Promise<Sought> {
  const locate = async (frame: number, query: Omit<Query, "purpose">, use = purpose): Promise<Sought> => {
    const location = await work.tab.frames
      .call(frame, "locate", work.call.run, { ...query, purpose: use, anyMatch, evenHidden })
      .catch((error): Location => {
        if (!(error instanceof Unreadable) || (frame === TOP && !error.blank)) throw error;
        return { missing: query.ref === undefined ? "none" : "unknown" };
      });
    return { frame, location };
  };
  /** The first frame that knows of it, the likeliest being asked before the others. */
  const anywhere = async (likeliest: number, query: Omit<Query, "purpose">): Promise<Sought> => {
    const knows = (sought: Sought | undefined) =>
      sought !== undefined && !("missing" in sought.location && /unknown|none/.test(sought.location.missing));
    const first = await locate(likeliest, query).catch((error) =>
      error instanceof DocumentGone && likeliest !== TOP ? undefined : Promise.reject(error),
    );
    if (first && knows(first)) return first;
    const others = (await work.tab.frames.list()).filter((frame) => frame !== likeliest);
    let unsearched = false;
    const passOver = (error: unknown) => {
      if (failsAs(error, "stale_ref") && !(error instanceof DocumentGone)) throw error;
      unsearched ||= query.text !== undefined && failsAs(error, "page_blocked");
      return skipFrame(error);
    };
    const answers = await Promise.all(others.map((frame) => locate(frame, query).catch(passOver)));
    const known = answers.filter(knows) as Sought[];
    const [present, another] = known.filter(({ location }) => !("missing" in location));
    if (another) throw new Failure("ambiguous", `${writtenAs({ text })} is in several frames; use a ref`);
    return { ...(present ?? known[0] ?? first ?? { frame: TOP, location: { missing: "unknown" } }), unsearched };
  };

  const written = ref ?? selector;
  if (written === undefined) return anywhere(TOP, { text: text ?? "" });
  const parts = splitFrames(written);
  let frame = TOP;
  for (const [index, part] of parts.entries()) {
    const number = refNumber(part);
    const last = index === parts.length - 1;
    const sought =
      number === undefined
        ? await locate(frame, { selector: part }, last ? purpose : "any")
        : await anywhere(memoryOf(work).frameOfRef.get(number) ?? TOP, { ref: number });
    if (last || !("found" in sought.location)) return sought;
    const { inner } = sought.location.found;
    if (!inner)
      throw new Failure(
        "invalid_params",
        `${quote(part)} is no frame, so it cannot be entered; name the iframe before enter-frame`,
      );
    const child = await work.tab.frames.heldIn(sought.frame, sought.location.found.handle, inner.frameId);
    if (child === undefined) break;
    frame = child;
  }
  return { frame, location: { missing: "none" } };
}

/** A selector for the target that will still find it on a later visit. */
export async function lastingSelectorOf(work: Work, target: Target): Promise<string | undefined> {
  const { frames } = work.tab;
  const parts = [await frames.call(target.frame, "lastingSelectorOf", target.handle)];
  for (const { child, parent } of await frames.stepsOut(target.frame)) {
    await frames.placeOf(child, parent);
    parts.unshift(await frames.call(parent, "frameSelector", child));
  }
  return parts.every(Boolean) ? parts.join(" >> internal:control=enter-frame >> ") : undefined;
}
