// What every answer says of the document that gave it.

import { pdfCalls } from "./pdf";
import { scrollOf, viewport } from "./sight/screen";
import { documentToken } from "./token";

/** The screen's corner in the page's own coordinates, its size, and how far it has come over the page. */
function screenFacts() {
  const { left, top, right, bottom } = viewport();
  const { x: scrollX, y: scrollY } = scrollOf(document.scrollingElement);
  return { left, top, width: Math.round(right - left), height: Math.round(bottom - top), scrollX, scrollY };
}

export const about = () => ({
  document: documentToken,
  url: location.href,
  origin: self.origin,
  title: document.title,
  ...screenFacts(),
  ...(document.contentType === "application/pdf" ? { pdf: true } : {}),
});

export type About = ReturnType<typeof about>;

export const documentCalls = { about, ...pdfCalls };
