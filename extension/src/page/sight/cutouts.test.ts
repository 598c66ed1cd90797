import assert from "node:assert/strict";
import { test } from "node:test";
import { fuzz } from "../../../testing/fuzzer";
import { boundsOf } from "../../shared/geometry";
import { clipPathPoints, clipPoints } from "./cutouts";

const BOX = { left: 0, top: 0, right: 200, bottom: 100 };
const pointsOf = (shape, box = BOX) =>
  shape.startsWith("rect(") ? clipPoints(shape, box) : clipPathPoints(undefined, shape, box);

/** Left, top, right and bottom; none where all is cut off, and undefined where that is not known. */
const EDGES = {
  "rect(10px, auto, 50px, auto)": [0, 10, 200, 50],
  "rect(0px, 0px, 0px, 0px)": [],
  "rect(0px, 1px)": undefined,
  "inset(10% calc(50% - 20px) 0px -1e+01px round 5px)": [-10, 10, 120, 100],
  "inset(50%)": [],
  "inset(0px 60% clamp(1px, 90%, 2px))": undefined,
  "polygon(evenodd, 0px 0px, 50% 10px, calc(100% + -10px) 100%)": [0, 0, 190, 100],
  "polygon(0px 0px, 1e999px 0px)": undefined,
  "circle()": [50, 0, 150, 100],
  "circle(farthest-side at 50px 50%)": [-100, -100, 200, 200],
  "circle(calc(0% + min(50%, 90px)))": undefined,
  "ellipse(25% closest-side at 50% 20px) border-box": [50, 0, 150, 40],
  "border-box": [0, 0, 200, 100],
};

test("each shape has its bounds", () => {
  for (const [shape, edges] of Object.entries(EDGES)) {
    const points = pointsOf(shape);
    const bounds = points?.length ? Object.values(boundsOf(points)).map((edge) => Math.round(edge) + 0) : points;
    assert.deepEqual(bounds, edges, shape);
  }
});

const SHAPES = {
  samples: Object.keys(EDGES),
  words: [
    ..."inset( polygon( circle( ellipse( calc( min( ) 0px 50% -3.5px 1e3 auto closest-side".split(" "),
    " ",
    ", ",
    " at ",
    " - ",
    " + ",
    " round ",
  ],
};

fuzz("a shape's points are finite, and scale and move with its box", SHAPES, (shape) => {
  if (/^(path|url)\(/.test(shape)) return;
  const points = pointsOf(shape);
  for (const { x, y } of points ?? []) assert(Number.isFinite(x) && Number.isFinite(y));
  if (shape.startsWith("rect(")) return;
  const moved = pointsOf(shape, { left: 7, top: 9, right: 207, bottom: 109 });
  assert.deepEqual(
    moved,
    points?.map(({ x, y }) => ({ x: x + 7, y: y + 9 })),
  );
  // Doubling is exact, short of the ends of the range.
  if (!points || /\de|\d{20}|\d(?![\d.%]|px)/.test(shape)) return;
  const doubled = shape.replace(/(?<![\d.])\d+(\.\d+)?(?=px)/g, (size) => (size * 2).toFixed(60));
  const large = pointsOf(doubled, { ...BOX, right: 400, bottom: 200 });
  assert.deepEqual(
    large,
    points.map(({ x, y }) => ({ x: x * 2, y: y * 2 })),
  );
});

const LENGTHS = {
  samples: ["10px", "-12.5%", "1e-07px", "calc(50% - 1px)", "calc(0% + min(50%, 90px))", "calc(50% * sign(1px))"],
  words: [..."calc( min( ) px % - . 0 25 e+2".split(" "), " + ", " - ", " * ", ", "],
};

fuzz("a length is the sum of its parts, or is not known", LENGTHS, (length) => {
  const sum = /^calc\((.*)\)$/.exec(length)?.[1];
  if (/[\s,]/.test(length) && (sum === undefined || /^[^(]*\)/.test(sum))) return;
  const parts = sum === undefined ? [length] : sum.split(/ (?=[-+] )/);
  const sizes = parts.map((part, index) => {
    const [, size, unit] = /^(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)(px|%)?$/.exec(index ? part.slice(2) : part) ?? [];
    return (index && part[0] === "-" ? -1 : 1) * Number(size) * (unit === "%" ? 2 : 1);
  });
  const expected = sizes.reduce((total, size) => total + size, 0);
  const points = pointsOf(`polygon(${length} 0px)`);
  assert.deepEqual(points, Number.isFinite(expected) ? [{ x: expected, y: 0 }] : undefined);
});
