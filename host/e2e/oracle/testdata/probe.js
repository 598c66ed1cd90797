// Runs in the extension's own script world, to see what no tool returns: a selector's every match, and a ref's element.

import { TextSearch } from "../../../../extension/src/page/read/search";
import { lastingSelector } from "../../../../extension/src/page/selectors/lasting";
import { queryAll } from "../../../../extension/src/page/selectors/query";
import { bearersOf } from "../../../../extension/src/page/selectors/text";
import { placesOf } from "./places.cjs";

const elementAt = (place) =>
  place
    .split("/")
    .slice(1)
    .reduce((node, step) => (step === "shadow" ? node?.shadowRoot : node?.children[step.split(":").at(-1)]), document);

// The running content script files each ref under its element. Watching that leaves its answers as they are.
const elementsByRef = new Map();
const file = WeakMap.prototype.set;
WeakMap.prototype.set = function (key, value) {
  if (key instanceof Element && typeof value?.ref === "number") elementsByRef.set(`e${value.ref}`, key);
  return file.call(this, key, value);
};

/** Which of the elements show at least three pixels each way in the viewport, by the browser's own clipping. */
const inView = (places) =>
  new Promise((resolve) => {
    const elements = places.map(elementAt);
    const observer = new IntersectionObserver((entries) => {
      observer.disconnect();
      const shown = entries.filter(({ intersectionRect: { width, height } }) => width >= 3 && height >= 3);
      resolve(placesOf(shown.map(({ target }) => target)));
    });
    for (const element of [document.head, ...elements]) if (element) observer.observe(element);
  });

/** Points to click in an attempt to reach the element: the middle and the quarters of its first box. */
function pointsIn(place) {
  const [box] = elementAt(place).getClientRects();
  const shares = box ? [0.5, 0.25, 0.75] : [];
  return shares.map((share) => ({ x: box.left + box.width * share, y: box.top + box.height * share }));
}

const PRESS_EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click"];

/** Keeps clicks from the page, and returns a function that ends this and lists the elements that they reached. */
function catchClicks() {
  const reached = new Set();
  const stop = new AbortController();
  const swallow = (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
    for (const target of event.composedPath()) if (target instanceof Element) reached.add(target.control ?? target);
  };
  for (const type of PRESS_EVENTS) addEventListener(type, swallow, { capture: true, signal: stop.signal });
  return () => {
    stop.abort();
    return placesOf([...reached]);
  };
}

/** Resolves once the page has stayed unchanged for a moment and its finite animations have ended. */
async function quiet() {
  await document.fonts.ready;
  let changed;
  const observer = new MutationObserver(() => {
    changed = true;
  });
  observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  const moving = (animation) =>
    animation.playState === "running" && animation.effect.getComputedTiming().endTime < 5000;
  do {
    changed = false;
    await new Promise((resolve) => setTimeout(resolve, 220));
  } while (changed || document.getAnimations().some(moving));
  observer.disconnect();
}

function outcome(find) {
  try {
    return find()
      .map((element) => element.id || element.localName)
      .join(" ");
  } catch (failure) {
    return `${failure.kind}: ${failure.message}`;
  }
}

globalThis.probe = {
  catchClicks,
  inView,
  pointsIn,
  quiet,
  placesOfRefs: (refs) => refs.map((ref) => (elementsByRef.has(ref) ? placesOf([elementsByRef.get(ref)])[0] : "")),
  placesOfMatches: (selector) => placesOf(queryAll(selector)),
  idsOfMatches: (selector) => outcome(() => queryAll(selector)),
  idsWithText: (text) => outcome(() => bearersOf(new TextSearch(), text)),
  lastingSelector: (selector) => lastingSelector(queryAll(selector)[0]),
};
