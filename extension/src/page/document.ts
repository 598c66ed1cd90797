// What every answer says of the document that gave it.

import { pdfCalls } from "./pdf";
import { documentToken } from "./token";

export const about = () => ({
  document: documentToken,
  url: location.href,
  origin: self.origin,
  title: document.title,
  width: innerWidth,
  height: innerHeight,
  scrollX,
  scrollY,
  ...(document.contentType === "application/pdf" ? { pdf: true } : {}),
});

export type About = ReturnType<typeof about>;

export const documentCalls = { about, ...pdfCalls };
