// Drawing the board: its grid once, then the stones, and the marks that lie over them.

import { betterMove, here, mayMove, shown, state } from "../state.js";
import { stones as stonesOf } from "../tree.js";
import { $, redraw, svg } from "./dom.js";
import { bestLine, heat, markedPoints, markup, ownership } from "./marks.js";
import { buildPoints, describePoints } from "./points.js";
import { circle, cross, segments, setPlaces, shape, writing } from "./shapes.js";

const [stoneLayer, markLayer] = [svg("g", {}), svg("g", {})];
let radius; // A stone's.
let drawn = {};

export function drawBoard() {
  const { tree, draft } = state.game;
  const board = [tree.start.game, tree.start.size];
  redraw($("board"), board, () => build(state.geometry));
  const stones = draft?.stones ?? stonesOf(tree);
  const node = draft ? { captured: [] } : here();
  const properties = draft ? {} : shown().properties;
  const position = [board, stones, node.move];
  if (redraw(stoneLayer, position, () => drawStones(stones, node))) drawn = { ...stones };
  const { hint, aimed, notice, analysis, preview, showOwnership } = state;
  const [better, marked] = [betterMove(), markedPoints(properties)];
  const extras = [properties, better, hint, aimed, notice?.point, analysis, preview, showOwnership];
  const shares = showOwnership && analysis?.ownership;
  const candidates = analysis?.candidates.slice(0, shares ? 1 : undefined) ?? [];
  redraw(markLayer, [position, extras], () => [
    ...ownership((!preview && shares) || {}, stones),
    ...(node.chain?.length ? chain(node) : lastMove(node, marked)),
    ...(preview
      ? bestLine(preview, stones)
      : [...heat(candidates, (p) => !marked.has(p)), ...markup(properties, stones)]),
    ...circle(better, "ring better", 0.48),
    ...circle(hint, "ring hint", 0.4),
    ...circle(aimed, `stone ghost ${node.turn}`, radius),
    ...circle(notice?.point, "ring refused", 0.5),
  ]);
  $("board").dataset.hand = draft ? $("setup").elements.tool.value : mayMove() ? node.turn : "";
  describePoints(stones, node, { hint, "better move": better }, marked);
}

function build(geometry) {
  const { box, hexagonal, grid, borders, labels, stars } = geometry;
  setPlaces(geometry);
  drawn = {};
  radius = hexagonal ? 0.43 : 0.478;
  $("board").classList.toggle("hexagonal", hexagonal);
  document.documentElement.style.setProperty("--aspect", box[2] / box[3]);
  const label = (place) => writing(place, place.text, "label", 0.1 + box[2] * 0.016);
  const picture = svg(
    "svg",
    { viewBox: box.join(" "), "aria-hidden": true },
    definitions(),
    svg("path", { class: "lines", d: grid }),
    ...Object.entries(borders).map(([colour, d]) => svg("path", { class: `border ${colour}`, d })),
    ...stars.flatMap((point) => circle(point, "star", 0.085)),
    ...labels.map(label),
    stoneLayer,
    markLayer,
  );
  return [picture, buildPoints(geometry)];
}

function definitions() {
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
    svg("marker", { id: "arrow", orient: "auto" }, svg("path", { d: "M2 0L-3 2.5V-2.5Z" })),
  );
}

function drawStones(stones, { move, captured }) {
  const points = Object.keys(stones);
  const offset = { transform: "translate(0.035 0.06)" };
  const kind = (point) => `${stones[point]} ${point === move && !drawn[point] ? "fresh" : ""}`;
  return [
    ...points.flatMap((point) => circle(point, "shadow", radius + 0.06, offset)),
    ...points.flatMap((point) => circle(point, `stone ${kind(point)}`, radius)),
    ...captured
      .filter((p) => drawn[p])
      .flatMap((p) => circle(p, `stone taken ${drawn[p]}`, radius)),
  ];
}

function lastMove({ placed = {}, move, captured }, marked) {
  const ring = marked.has(move) ? [] : circle(move, `last ${placed[move]}`, 0.22);
  return [...ring, ...captured.map((point) => shape(point, "gap", cross(0.14)))];
}

function chain({ chain: points, move, colour }) {
  const won = new Set(points);
  const joined = state.geometry.links.filter((link) => link.every((point) => won.has(point)));
  return [
    segments(joined, "chain"),
    ...points.flatMap((point) => circle(point, "chain-stone", 0.12)),
    ...circle(move, `last ${colour}`, 0.26),
  ];
}
