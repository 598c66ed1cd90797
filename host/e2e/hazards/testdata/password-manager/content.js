// Shows a menu beside each field that gets focus, in a closed shadow root as real managers do.
let host;

addEventListener("focusin", ({ target }) => {
  if (!(target instanceof HTMLInputElement)) return;
  host?.remove();
  host = document.createElement("div");
  const { right, top } = target.getBoundingClientRect();
  const menu = document.createElement("iframe");
  menu.src = chrome.runtime.getURL("menu.html");
  menu.style = `position: fixed; left: ${right + 8}px; top: ${top}px; width: 200px; height: 60px`;
  host.attachShadow({ mode: "closed" }).append(menu);
  document.body.append(host);
  const { dataset } = document.documentElement;
  dataset.menus = Number(dataset.menus ?? 0) + 1;
});
