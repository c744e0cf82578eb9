// What is drawn over the stones: a record's marks and labels, and the bot's opinions.

import { circle, cross, placeOf, pointsIn, segments, shape, square, writing } from "./shapes.js";
import { percent } from "../words.js";

const MOST_COLOURED = 24;
const MOST_FIGURES = 8;
const LEAST_OWNERSHIP = 0.1;
const LONGEST_LABEL = 5;

const OUTLINES = {
  TR: "M0 -.3L.27 .17H-.27Z",
  SQ: square(0.22),
  SL: square(0.4),
  MA: cross(0.2),
  CR: "M-.25 0a.25 .25 0 0 0 .5 0a.25 .25 0 0 0 -.5 0",
};

export const figure = (point, text, kind = "") =>
  writing(placeOf(point), text, `figure ${kind}`, 0.38);

/** Each marked point, with the name of its SGF property and any label. */
export function markedPoints(properties) {
  const marks = new Map();
  for (const name of Object.keys(OUTLINES)) {
    for (const point of [...new Set(properties[name])].flatMap(pointsIn))
      marks.set(point, { name });
  }
  for (const value of properties.LB ?? []) {
    const [point, ...text] = value.split(":");
    if (placeOf(point)) marks.set(point, { name: "LB", label: text.join(":") });
  }
  return marks;
}

export function markup(properties, stones) {
  const marks = [...markedPoints(properties)].flatMap(([point, { name, label }]) => {
    const kind = `mark ${stones[point] ?? "bare"}`;
    if (name !== "LB") return [shape(point, kind, OUTLINES[name])];
    const letters = [...label].slice(0, LONGEST_LABEL);
    const height = Math.min(0.56, 1.3 / letters.length);
    const ground = stones[point] ? [] : circle(point, "ground", 0.36);
    return [...ground, writing(placeOf(point), letters.join(""), kind, height)];
  });
  const lines = (name, attributes) =>
    (properties[name] ?? [])
      .map((value) => value.split(":"))
      .filter((ends) => ends.length === 2 && ends.every(placeOf))
      .map((ends) => segments([ends], "mark bare", attributes));
  return [...lines("LN"), ...lines("AR", { "marker-end": "url(#arrow)" }), ...marks];
}

/** The surer the bot is, the larger the square. A stone that should stay gets none. */
export function ownership(shares, stones) {
  return Object.entries(shares).flatMap(([point, share]) => {
    const colour = share > 0 ? "black" : "white";
    if (Math.abs(share) < LEAST_OWNERSHIP || stones[point] === colour) return [];
    return [shape(point, `owner ${colour}`, square(0.07 + 0.2 * Math.abs(share)))];
  });
}

/** The more a move was searched, the stronger its colour. The figures are winning chances. */
export function heat(candidates, isFree) {
  const onBoard = candidates.filter(({ move }) => placeOf(move)).slice(0, MOST_COLOURED);
  const most = Math.max(...onBoard.map(({ visits }) => visits));
  return onBoard.flatMap(({ move, visits, value }, rank) => {
    const share = rank === 0 ? 1 : Math.sqrt(visits / most);
    if (share < 0.08 || !isFree(move)) return [];
    const hasFigure = rank < MOST_FIGURES && share > 0.15;
    const opacity = hasFigure ? 0.55 + 0.45 * share : 0.2 + 0.6 * share;
    const disc = circle(move, rank ? "heat" : "heat best", hasFigure ? 0.44 : 0.3, { opacity });
    return hasFigure ? [...disc, figure(move, percent(value))] : disc;
  });
}

/** It stops at a pass, and where a stone would have to go or change to show more. */
export function bestLine({ line, colours }, stones) {
  const isUnclear = (move, i) =>
    placeOf(move) ? stones[move] || line.indexOf(move) < i : move === "pass";
  const unclear = line.findIndex(isUnclear);
  return line
    .slice(0, unclear < 0 ? undefined : unclear)
    .map((move, index) => [move, colours[index]])
    .filter(([move]) => placeOf(move))
    .flatMap(([move, colour], index) => [
      ...circle(move, `stone ${colour}`, 0.42, { opacity: 0.9 }),
      figure(move, index + 1, colour),
    ]);
}
