// What each run did lately. It is kept in memory only.

import { setNewest } from "../../shared/bounded";
import { opIs } from "../../shared/ops";
import type { Agent, Deed } from "../../shared/panel";
import { clip, squash } from "../../shared/text";
import type { Action, Observer } from "../observers";
import { state } from "../state";

const MOST_DEEDS = 5;
const MOST_RUNS = 20;
/** Runs that hold no tab any more are shown for their last deeds. */
const MOST_RESTING = 2;
const MOST_TYPED = 64;

/** The run that acted last comes last. */
const runs = new Map<string, { name: string; deeds: Deed[] }>();
/** A page can repeat what was typed in a label, as a suggestion does. */
const typed: string[] = [];

function noteTyped({ op }: Action): void {
  const text = squash((opIs(op, "enters_text") ? op.text : op.dialog_text) ?? "").toLowerCase();
  // A long label is cut short, so the start of a text is enough to know it by.
  if (text.length >= 3 && typed.push(text.slice(0, 12)) > MOST_TYPED) typed.shift();
}

function objectOf({ op, target }: Action): string {
  if (opIs(op, "opens_url")) return URL.parse(op.url ?? "")?.host ?? "";
  // A name is a ref or a quoted selector, then the quoted label.
  const quoted = target?.name.match(/"(?:[^"\\]|\\.)*"/g)?.at(-1);
  const label: string = quoted ? JSON.parse(quoted) : "";
  return typed.some((text) => label.toLowerCase().includes(text)) ? "…" : clip(label, 80);
}

export function activityObserver(changed: () => void): Observer {
  return {
    async afterOp(action, { ok }) {
      const { run, run_name: name } = action.call;
      noteTyped(action);
      const deed = { time: Date.now(), op: action.op.op, object: objectOf(action), ok };
      const deeds = [deed, ...(runs.get(run)?.deeds ?? [])].slice(0, MOST_DEEDS);
      setNewest(runs, run, { name, deeds }, MOST_RUNS);
      changed();
    },
  };
}

/** The runs that hold tabs, in a steady order, then the latest of the others. */
export function agents(): Agent[] {
  const holders = [...Map.groupBy(state.sync.holds, (hold) => hold.run)].map(([run, holds]) => ({
    run,
    name: holds[0]?.run_name ?? "",
    tabs: holds.map((hold) => hold.tab).sort((a, b) => a - b),
    deeds: runs.get(run)?.deeds ?? [],
  }));
  const resting = [...runs]
    .filter(([run]) => !holders.some((holder) => holder.run === run))
    .slice(-MOST_RESTING)
    .reverse()
    .map(([run, { name, deeds }]) => ({ run, name, tabs: [], deeds }));
  return [...holders.sort((a, b) => a.name.localeCompare(b.name) || a.run.localeCompare(b.run)), ...resting];
}
