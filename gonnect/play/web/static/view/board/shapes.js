// The pieces from which the board's picture is made, placed by the names of points.

import { svg } from "../dom.js";

let places = new Map();

export const setPlaces = ({ rows }) => (places = new Map(rows.flat().map((p) => [p.name, p])));
export const placeOf = (point) => places.get(point);

/** The points of a rectangle such as `A1:C3`, or the one point, as far as they are on the board. */
export function pointsIn(area) {
  const [from, to = from] = area.split(":").map(placeOf);
  if (!from || !area.includes(":")) return from ? [area] : [];
  const isWithin = (place, axis) => (place[axis] - from[axis]) * (place[axis] - to[axis]) <= 0;
  return [...places.values()]
    .filter((p) => isWithin(p, "x") && isWithin(p, "y"))
    .map((p) => p.name);
}

export const disc = ({ x, y }, kind, r, attributes = {}) =>
  svg("circle", { class: kind, cx: x, cy: y, r, ...attributes });

/** A list of one circle, or of none for a move that is not a point. */
export const circle = (point, ...look) => (placeOf(point) ? [disc(placeOf(point), ...look)] : []);

/** `outline` is a path round the origin. */
export function shape(point, kind, outline, attributes = {}) {
  const { x, y } = placeOf(point);
  return svg("path", { class: kind, d: outline, transform: `translate(${x} ${y})`, ...attributes });
}

export const square = (half) => `M${-half} ${-half}H${half}V${half}H${-half}Z`;
export const cross = (half) =>
  `M${-half} ${-half}L${half} ${half}M${half} ${-half}L${-half} ${half}`;

/** Browsers misplace or enlarge very small type, so it is set large and then scaled down. */
export function writing({ x, y }, text, kind, height) {
  const transform = `translate(${x} ${y}) scale(${height / 100})`;
  return svg("text", { class: kind, transform }, String(text));
}

export function segments(links, kind, attributes = {}) {
  const at = (point) => `${placeOf(point).x} ${placeOf(point).y}`;
  const d = links.map(([from, to]) => `M${at(from)}L${at(to)}`).join("");
  return svg("path", { class: kind, d, ...attributes });
}
