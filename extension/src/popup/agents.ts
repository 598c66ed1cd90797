// Which agent holds which tab, and what it did last.
import { OpRows } from "../protocol.gen";
import type { Agent, Deed } from "../shared/panel";
import { element } from "./dom";
import { tabLink } from "./tab-link";
import type { Tabs } from "./worker";

/** The calls that are no ops. */
const LOOKS: Record<string, string> = {
  observe: "Look at the page",
  read: "Read the page",
  screenshot: "Take a screenshot",
  select_tab: "Take a tab",
};

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });

const deedLine = ({ time, op, object, ok }: Deed): HTMLElement =>
  element(
    "li",
    "",
    element("time", "", clock.format(time)),
    element("span", "what", `${OpRows[op]?.deed ?? LOOKS[op] ?? op} `, element("bdi", "", object)),
    ...(ok ? [] : [element("span", "failed", "not done")]),
  );

export const agentCard = ({ name, tabs: held, deeds }: Agent, tabs: Tabs): HTMLElement =>
  element(
    "article",
    "card agent",
    element(
      "h3",
      "",
      element("bdi", "", name),
      element(
        "span",
        "quiet",
        held.length ? `holds ${held.length} ${held.length > 1 ? "tabs" : "tab"}` : "holds no tab",
      ),
    ),
    ...held.map((id) => tabLink(id, tabs)),
    element("ol", "deeds", ...deeds.map(deedLine)),
  );
