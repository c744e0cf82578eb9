// Drawing the board: its grid once, then the stones, and the marks that lie over them.

import { $, redraw, svg } from "./dom.js";
import { buildPoints, describePoints } from "./points.js";
import { here, mayMove, other, state } from "../state.js";
import { stones as stonesOf } from "../tree.js";
import { percent } from "./words.js";

const MOST_COLOURED = 24;
const MOST_FIGURES = 8;

const [stoneLayer, markLayer] = [svg("g", {}), svg("g", {})];
let places = new Map();
let radius; // A stone's.
let drawn = {};

export function drawBoard() {
  const { tree } = state.game;
  redraw($("board"), [tree.start.game, tree.start.size], () => build(tree.geometry));
  const stones = state.draft?.stones ?? stonesOf(tree);
  const node = state.draft ? { captured: [] } : here();
  const { hint, aimed, notice, analysis, preview } = state;
  if (redraw(stoneLayer, [stones, node.move], () => drawStones(stones, node)))
    drawn = { ...stones };
  redraw(markLayer, [stones, node.move, hint, aimed, notice?.point, analysis, preview], () => [
    ...(node.chain?.length ? chain(node.chain, tree.geometry) : lastMove(node)),
    ...(preview ? bestLine(preview, stones, node.turn) : heat(analysis?.candidates ?? [])),
    ...circle(hint, "ring hint", 0.4),
    ...circle(aimed, `stone ghost ${node.turn}`),
    ...circle(notice?.point, "ring refused", 0.5),
  ]);
  $("board").dataset.hand = state.draft
    ? $("setup").elements.tool.value
    : mayMove()
      ? node.turn
      : "";
  describePoints(stones, node);
}

function build(geometry) {
  const { box, hexagonal, rows, grid, borders, labels, stars } = geometry;
  places = new Map(rows.flat().map((point) => [point.name, point]));
  drawn = {};
  radius = hexagonal ? 0.43 : 0.478;
  $("board").classList.toggle("hexagonal", hexagonal);
  document.documentElement.style.setProperty("--aspect", box[2] / box[3]);
  const label = (place) => writing(place, place.text, "label", 0.1 + box[2] * 0.016);
  const picture = svg(
    "svg",
    { viewBox: box.join(" "), "aria-hidden": true },
    gradients(),
    svg("path", { class: "lines", d: grid }),
    ...Object.entries(borders).map(([colour, d]) => svg("path", { class: `border ${colour}`, d })),
    ...stars.flatMap((point) => circle(point, "star", 0.085)),
    ...labels.map(label),
    stoneLayer,
    markLayer,
  );
  return [picture, buildPoints(geometry)];
}

function gradients() {
  const gradient = (id, centre, stops) =>
    svg(
      "radialGradient",
      { id, ...centre },
      ...stops.map(([offset, colour]) => svg("stop", { offset, "stop-color": colour })),
    );
  const lit = { cx: 0.36, cy: 0.3, r: 0.78 };
  return svg(
    "defs",
    {},
    gradient("black", lit, [
      [0, "#626265"],
      [0.4, "#262628"],
      [1, "#070708"],
    ]),
    gradient("white", lit, [
      [0.15, "#fff"],
      [0.65, "#efede7"],
      [1, "#c3bfb4"],
    ]),
    gradient("shadow", {}, [
      [0.72, "#2a170099"],
      [1, "#2a170000"],
    ]),
  );
}

/** A list of one circle, or of none for a move that is not a point. */
function circle(point, kind, r = radius, attributes = {}) {
  const place = places.get(point);
  return place ? [svg("circle", { class: kind, cx: place.x, cy: place.y, r, ...attributes })] : [];
}

/** Browsers misplace or enlarge very small type, so it is set large and then scaled down. */
function writing({ x, y }, text, kind, height) {
  const transform = `translate(${x} ${y}) scale(${height / 100})`;
  return svg("text", { class: kind, transform }, String(text));
}

const figure = (point, text, kind = "") => writing(places.get(point), text, `figure ${kind}`, 0.38);

function segments(links) {
  const at = (point) => `${places.get(point).x} ${places.get(point).y}`;
  return links.map(([from, to]) => `M${at(from)}L${at(to)}`).join("");
}

function drawStones(stones, { move, captured }) {
  const points = Object.keys(stones);
  const offset = { transform: "translate(0.035 0.06)" };
  const isFresh = (point) => point === move && !drawn[point];
  return [
    ...points.flatMap((point) => circle(point, "shadow", radius + 0.06, offset)),
    ...points.flatMap((p) => circle(p, `stone ${stones[p]} ${isFresh(p) ? "fresh" : ""}`)),
    ...captured.filter((p) => drawn[p]).flatMap((p) => circle(p, `stone taken ${drawn[p]}`)),
  ];
}

function lastMove({ placed = {}, move, captured }) {
  const cross = (point) => {
    const { x, y } = places.get(point);
    return svg("path", { class: "gap", d: `M${x - 0.14} ${y - 0.14}l.28 .28m0-.28l-.28 .28` });
  };
  return [...circle(move, `last ${placed[move]}`, 0.22), ...captured.map(cross)];
}

function chain(points, { links }) {
  const won = new Set(points);
  const joined = links.filter((link) => link.every((point) => won.has(point)));
  return [
    svg("path", { class: "chain", d: segments(joined) }),
    ...points.flatMap((point) => circle(point, "chain-stone", 0.12)),
    ...circle(here().move, `last ${here().colour}`, 0.26),
  ];
}

/** The more a move was searched, the stronger its colour. The figures are winning chances. */
function heat(candidates) {
  const onBoard = candidates.filter(({ move }) => places.has(move)).slice(0, MOST_COLOURED);
  const most = Math.max(...onBoard.map(({ visits }) => visits));
  return onBoard.flatMap(({ move, visits, value }, rank) => {
    const share = rank === 0 ? 1 : Math.sqrt(visits / most);
    if (share < 0.08) return [];
    const hasFigure = rank < MOST_FIGURES && share > 0.15;
    const opacity = hasFigure ? 0.55 + 0.45 * share : 0.2 + 0.6 * share;
    const disc = circle(move, rank ? "heat" : "heat best", hasFigure ? 0.44 : 0.3, { opacity });
    return hasFigure ? [...disc, figure(move, percent(value))] : disc;
  });
}

/** It stops where a capture would be needed to show more. */
function bestLine({ line }, stones, turn) {
  const unclear = line.findIndex(
    (move, i) => !places.has(move) || stones[move] || line.indexOf(move) < i,
  );
  return line.slice(0, unclear < 0 ? undefined : unclear).flatMap((move, index) => {
    const colour = index % 2 ? other(turn) : turn;
    return [
      ...circle(move, `stone ${colour}`, 0.42, { opacity: 0.9 }),
      figure(move, index + 1, colour),
    ];
  });
}
