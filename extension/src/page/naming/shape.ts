// A control's colour and shape, in the words that a person would use.

/** Each name holds up to this angle on the colour wheel. */
const HUES: [number, string][] = [
  [15, "red"],
  [44, "orange"],
  [70, "yellow"],
  [165, "green"],
  [195, "cyan"],
  [255, "blue"],
  [295, "purple"],
  [320, "magenta"],
  [345, "pink"],
  [360, "red"],
];
const CORNERS = ["", "", "line", "triangle", "diamond", "pentagon", "hexagon"];
const FIGURE = "circle,ellipse,rect,line,polyline,polygon,path";

/** Red, green, blue and alpha, from 0 to 255. The browser converts the colours that it does not give as `rgb()`. */
function channelsOf(colour: string): number[] {
  if (colour.startsWith("rgb")) {
    const [red = 0, green = 0, blue = 0, alpha = 1] = colour.match(/[\d.]+/g)?.map(Number) ?? [];
    return [red, green, blue, alpha * 255];
  }
  const pen = /^(ok|lab|lch|color)/.test(colour) && new OffscreenCanvas(1, 1).getContext("2d");
  if (!pen) return [];
  pen.fillStyle = colour;
  pen.fillRect(0, 0, 1, 1);
  return [...pen.getImageData(0, 0, 1, 1).data];
}

function colourName(colour: string): string {
  const [red = 0, green = 0, blue = 0, alpha = 0] = channelsOf(colour);
  if (alpha < 64) return "";
  const [most, least] = [Math.max(red, green, blue), Math.min(red, green, blue)];
  const lightness = (most + least) / 510;
  if (most - least < 28) return lightness < 0.16 ? "black" : lightness > 0.93 ? "white" : "grey";
  const angle = ((Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue) * 180) / Math.PI + 360) % 360;
  const hue = HUES.find(([limit]) => angle <= limit)?.[1] ?? "";
  if (hue === "orange" && lightness < 0.4) return "brown";
  if (hue === "magenta" && lightness < 0.4) return "purple";
  if (hue === "cyan" && lightness < 0.4) return "teal";
  if (hue === "red" && lightness > 0.78) return "pink";
  return lightness < 0.22 ? `dark ${hue}` : lightness > 0.76 ? `light ${hue}` : hue;
}

export function colourOf(element: Element): string {
  const style = getComputedStyle(element);
  return element.matches(FIGURE)
    ? (element.localName !== "line" && colourName(style.fill)) || colourName(style.stroke)
    : colourName(style.backgroundColor);
}

/** The colour of the control's ink, if it is a hue: like icons are told apart by it. */
export function tintOf(element: Element): string {
  const tint = colourName(getComputedStyle(element).color);
  return /^(black|white|grey)$/.test(tint) ? "" : tint;
}

function outlineOf(element: Element): string {
  const { width, height } = element.getBoundingClientRect();
  const even = Math.abs(width - height) <= 0.15 * Math.max(width, height);
  switch (element.localName) {
    case "circle":
    case "ellipse":
      return even ? "circle" : "oval";
    case "polygon": {
      const corners = (element as SVGPolygonElement).points.length;
      return CORNERS[corners] || (corners === 10 ? "star" : "polygon");
    }
    case "line":
    case "polyline":
      return "line";
    case "path":
      return getComputedStyle(element).fill === "none" ? "line" : "shape";
  }
  const radius = getComputedStyle(element).borderTopLeftRadius;
  const round = Number.parseFloat(radius) >= (radius.endsWith("%") ? 40 : 0.4 * Math.min(width, height));
  return round ? (even ? "circle" : "oval") : even ? "square" : "rectangle";
}

/** "blue circle", for a control that is nothing but a patch of colour. */
export function shapeName(parts: Element[]): string | undefined {
  const figures = parts.filter((part) => part.matches(FIGURE));
  // Several strokes, or one path inside a control, make a picture that has no simple shape.
  if (figures.length > 1 || (figures[0] !== parts[0] && figures[0]?.localName === "path")) return undefined;
  // A button's own face is no more than a frame, unless the page painted it.
  const painted =
    figures[0] ?? parts.findLast((part) => colourOf(part) && !(part.matches("button") && colourOf(part) === "grey"));
  return painted && `${colourOf(painted)} ${outlineOf(painted)}`.trim();
}
