// Choosing in native selects and custom dropdowns.
import { Failure } from "../../shared/failure";
import { clip, quote } from "../../shared/text";
import { skipFrame } from "../tab/frames";
import { Dropdown } from "./dropdown";
import { aimAt } from "./pointer";
import type { Perform } from "./running";

const said = (labels: string[]): string => labels.map((label) => quote(clip(label, 60))).join(", ") || "nothing";

export const select: Perform = (running) =>
  running.on("select", async (target) => {
    const { work, op } = running;
    const { tab } = work;
    const values = op.values ?? [op.value ?? ""];
    const commits = tab.loading.commits;
    const left = () => work.tab !== tab || tab.loading.commits > commits;
    // A widget may hide the real select and keep in step with it. In a list, each option is aimed at in its turn.
    if (!target.hidden && !target.optionList) await aimAt(running, target);
    const chosen = await tab.frames.call(target.frame, "chooseNative", target.handle, values);
    if (!chosen) return chooseCustom(new Dropdown(running, target, left), values, target.name);
    await running.settle();
    const now = left()
      ? undefined
      : await tab.frames.call(target.frame, "chosenNative", target.handle).catch(skipFrame);
    if (now && now.join("\n") !== chosen.join("\n")) {
      throw new Failure(
        "not_applied",
        `${target.name} went back to ${said(now)} after the choice; see what the page says`,
      );
    }
    return `selected ${said(chosen)} in ${target.name}`;
  });

async function chooseCustom(dropdown: Dropdown, values: string[], name: string): Promise<string> {
  const picked = (await dropdown.choose(values)).filter((label) => !dropdown.unoffered.includes(label));
  const already = `already shows ${said(dropdown.unoffered)}, which its list does not offer`;
  if (!picked.length) return `${name} ${already}`;
  return `selected ${said(picked)} in ${name}${dropdown.unoffered.length ? `; it ${already}` : ""}`;
}
