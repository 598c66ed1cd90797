// The first page is the dearest, for a browser and for a renderer. A spare pays for it while nobody waits.
import { OwnTrafficHost } from "../protocol.gen";
import type { Asked, Told } from "../shared/page-message";
import { firstTab } from "./prepare";
import { TOP } from "./tab/frames";
import { tabOf } from "./tab/registry";
import type { Tab } from "./tab/tab";
import { sleep } from "./time";
import { NEW_TAB_PATIENCE_MS } from "./work";

const SAMPLE = `<h1>Sample</h1><p style="font-family: sans-serif">Some <b>text</b> and <a href="#">a link</a>
  <form><label>Name <input></label><select><option>One</select><button>Go</button></form>`;

const SNAPSHOT: Asked = { id: 1, request: { name: "snapshot", args: ["", { ask: "never", maxChars: 1000 }] } };

/** Runs in the blank page. That is closed to content scripts, so this stands in for the browser's side of one. */
function readSample(pageScript: string, sample: string, asked: Asked): Promise<void> {
  document.body.innerHTML = sample;
  return new Promise((resolve, reject) => {
    const never = { addListener() {} };
    const atOnce = (value: unknown) => ({ addListener: (hear: (value: unknown) => void) => hear(value) });
    const postMessage = ([told]: Told[]) =>
      told?.response.failure ? reject(told.response.failure.message) : resolve();
    const port = { onDisconnect: never, onMessage: atOnce([asked]), postMessage };
    const dom = { openOrClosedShadowRoot: () => null };
    new Function("chrome", pageScript)({ dom, runtime: { onMessage: never, onConnect: atOnce(port) } });
  });
}

async function load(tab: Tab, start: () => Promise<unknown>): Promise<void> {
  const { commits } = tab.loading;
  await start();
  while ((await chrome.tabs.get(tab.id)).status !== "complete" || tab.loading.commits === commits) await sleep(10);
}

/** In a tab of its own, since a renderer that has shown one site is never given another. */
async function warmBrowser(): Promise<void> {
  const tab = tabOf((await chrome.tabs.create({ url: "about:blank" })).id as number);
  await tab.attach(NEW_TAB_PATIENCE_MS);
  await load(tab, () => tab.driver.navigation.go(`http://${OwnTrafficHost}/page`));
  await tab.frames.housekeep(TOP, "introduce");
  await chrome.tabs.remove(tab.id);
}

async function warmRenderer(tab: Tab): Promise<void> {
  const pageScript = await (await fetch("page.js")).text();
  const script = `(${readSample})(...${JSON.stringify([pageScript, SAMPLE, SNAPSHOT])})`;
  const outcome = await tab.driver.scripts.run({ frame: TOP }, script, NEW_TAB_PATIENCE_MS);
  if (outcome === "gone" || "threw" in outcome) throw new Error(`cannot read the sample: ${JSON.stringify(outcome)}`);
  await load(tab, () => tab.driver.navigation.reload());
}

export async function rehearse(): Promise<void> {
  const tab = await firstTab();
  await warmBrowser();
  await warmRenderer(tab);
}
