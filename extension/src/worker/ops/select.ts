// Choosing in native selects and custom dropdowns.
import { Failure } from "../../shared/failure";
import { clip, quote } from "../../shared/text";
import { Dropdown } from "./dropdown";
import { type Exchange, Slipped, unlessGone, unread } from "./exchange";
import type { Perform, Running } from "./running";
import type { Target } from "./target";
import { moveOn } from "./uncommitted";

const said = (labels: string[]): string => labels.map((label) => quote(clip(label, 60))).join(", ") || "nothing";

/** What is chosen now that the page has settled, in the list or in the one drawn in its place. */
function readerOf(exchange: Exchange<"select">): () => Promise<string[] | undefined> {
  const read = exchange.readingBack(() => exchange.ask("chosen"));
  return async () => {
    const now = await read();
    if (now !== "removed") return now;
    const successor = await exchange.running.successor("select", exchange.frame);
    const redrawn = successor && (await exchange.ask("chosen", successor.handle).catch(unlessGone));
    return redrawn === "removed" ? undefined : redrawn;
  };
}

export const select: Perform = (running) => {
  const values = running.op.values ?? [running.op.value ?? ""];
  return running.on("select", { values }, { purpose: "select" }, async ({ exchange, target, ready }) => {
    if (!ready) return chooseCustom(running, target, values);
    const line = `selected ${said(ready.labels)} in ${target.name}`;
    if (ready.already) return moveOn(running).then(() => line);
    const readBack = readerOf(exchange);
    const outcome = await exchange.settling(exchange.ask("choose"));
    if (outcome?.gone) throw new Slipped(target.name);
    if (!exchange.receipt.arrived) throw await exchange.unreceived("the choice", false);
    const now = await readBack();
    if (!now) return exchange.left ? line : unread(line);
    if (now.join("\n") === ready.labels.join("\n")) return line;
    throw new Failure(
      "not_applied",
      `${target.name} went back to ${said(now)} after the choice; see what the page says`,
    );
  });
};

async function chooseCustom(running: Running, target: Target, values: string[]): Promise<string> {
  const { name } = target;
  if (!values.length)
    throw new Failure(
      "not_actionable",
      `${name} is a custom dropdown; to empty it, click its own remove or clear control`,
    );
  const dropdown = new Dropdown(await running.beside(target.frame, "dropdown", { name }, target.handle), target);
  const picked = (await dropdown.choose(values)).filter((label) => !dropdown.unoffered.includes(label));
  const already = `already shows ${said(dropdown.unoffered)}, which its list does not offer`;
  if (!picked.length) return `${name} ${already}`;
  return `selected ${said(picked)} in ${name}${dropdown.unoffered.length ? `; it ${already}` : ""}`;
}
