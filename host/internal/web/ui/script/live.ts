// Each live view asks for its own pictures, so that none waits for another.
import { setText, sleep } from "./dom";

const PICTURE_MS = 700;
const PATIENCE_MS = 7000;

/** With neither `data` nor `stale`, the agent has yet to take a tab. */
interface Frame {
  tab?: number;
  url?: string;
  data?: string;
  stale?: string;
}

const watched = new WeakSet<HTMLElement>();

/** `moved` is called when a view finds its agent at another address. */
export function watchLiveViews(moved: () => unknown): void {
  for (const screen of document.querySelectorAll<HTMLElement>("[data-live]")) {
    if (!watched.has(screen)) void watch(screen, moved);
    watched.add(screen);
  }
}

function nextFrame(address: string): Promise<Frame> {
  return fetch(address, { signal: AbortSignal.timeout(PATIENCE_MS) })
    .then((response) => response.json())
    .catch(() => ({ stale: "the service is not answering" }));
}

async function watch(screen: HTMLElement, moved: () => unknown): Promise<void> {
  const image = screen.querySelector("img") as HTMLImageElement;
  const caption = screen.querySelector("span") as HTMLElement;
  let shown: Frame = {};
  for (; screen.isConnected; await sleep(PICTURE_MS)) {
    if (document.hidden) continue;
    const frame = await nextFrame(screen.dataset.live as string);
    if (frame.data) {
      if (frame.data !== shown.data) image.src = `data:image/jpeg;base64,${frame.data}`;
      if (frame.url !== shown.url) moved();
      shown = frame;
    } else if (frame.tab && frame.tab !== shown.tab) {
      // An old picture may stand in for its own tab, but not for another.
      shown = {};
    }
    const stale = frame.stale ?? (shown.data && !frame.data ? "the agent has no tab" : "");
    image.hidden = !shown.data;
    caption.hidden = Boolean(frame.data);
    screen.classList.toggle("stale", Boolean(stale));
    setText(caption, stale ? `Not live: ${stale}` : "Waiting for the page…");
  }
}
