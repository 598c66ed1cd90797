// What Firefox does not let an extension do.
import type { Traits } from "../driver/capabilities";

const BY_SESSION = "use a headless session or a Chromium browser";
const BY_HAND = "use the op handoff, so that the user does it";

export const lacks: Traits["lacks"] = {
  emulate: { cannot: "emulate a device, place or network", instead: BY_SESSION },
  mock: { cannot: "answer a page's requests", instead: BY_SESSION },
  resend: {
    cannot: "send a form again without asking the user",
    instead: "to send it again, go to the form and submit it, or ask the user to reload with the op handoff",
  },
  pdf: { cannot: "print to a file unasked", instead: BY_SESSION },
  keys: {
    cannot: "be made to act on such a key",
    instead: "use an op that does the same, such as reload, back, select or type, or else handoff",
  },
  open_dialog: {
    cannot: "answer a dialog that is already open",
    instead: "use the op handoff, so that the user answers it, or close the tab",
  },
  strict_eval: {
    cannot: "run a script where the page itself could not",
    instead: `use the other ops, or ${BY_SESSION}`,
  },
  page_tools: { cannot: "call a page's WebMCP tools", instead: "use the page's controls" },
  css_hover: { cannot: "apply the :hover rules of a style sheet that another origin keeps closed", instead: BY_HAND },
  gesture: { cannot: "give a page a person's own click or key", instead: BY_HAND },
};
