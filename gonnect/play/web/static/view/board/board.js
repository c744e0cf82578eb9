// Drawing the board: its grid once, then the stones, and the marks that lie over them.

import * as is from "../../state.js";
import { betterMove, hand, here, mayMove, picksOf, state } from "../../state.js";
import { links as linksOf, stones as stonesOf } from "../../tree.js";
import { $, redraw, svg } from "../dom.js";
import { bestLine, figure, heat, markedPoints, markup, ownership } from "./marks.js";
import { buildPoints, describePoints } from "./points.js";
import { circle, cross, disc, placeOf, segments, setPlaces, shape, writing } from "./shapes.js";

const [stoneLayer, markLayer] = [svg("g", {}), svg("g", {})];
let radius; // A stone's.
let drawn = {};

export function drawBoard() {
  const { tree, draft } = state.game;
  const { begun, hint, aimed, notice, analysis, preview, showOwnership } = state;
  const board = [tree.start.game, tree.start.size];
  redraw($("board"), board, () => build(state.geometry));
  const stones = draft?.stones ?? { ...stonesOf(tree), ...begun?.placed };
  for (const point of begun?.captured ?? []) delete stones[point];
  const links = draft ? (draft.links ?? []) : linksOf(tree);
  const node = draft ? { captured: [] } : here();
  const last = node.move && !begun ? Object.keys(node.placed) : [];
  const properties = Object.assign({}, ...is.annotated().map((each) => each.properties));
  const faulted = is.isGuessing() ? picksOf(state.game.quiz.played) : [];
  const position = [board, stones, links, node.move, begun?.picks];
  const pieces = () => [...drawLinks(links, stones), ...drawStones(stones, last, node)];
  if (redraw(stoneLayer, position, pieces)) drawn = { ...stones };
  const [better, marked] = [begun ? null : betterMove(), markedPoints(properties)];
  const extras = [properties, better, hint, aimed, notice?.point, analysis, preview, showOwnership];
  const shares = showOwnership && analysis?.ownership;
  const candidates = analysis?.candidates.slice(0, shares ? 1 : undefined) ?? [];
  redraw(markLayer, [position, extras, faulted], () => [
    ...ownership((!preview && shares) || {}, stones),
    ...(node.chain?.length ? chain(node, last, links) : lastMove(node, last, marked)),
    ...(begun ? turnUnderWay(begun, stones) : []),
    ...(preview
      ? bestLine(preview, stones)
      : [...heat(candidates, (p) => !marked.has(p)), ...markup(properties, stones)]),
    ...picksOf(better).flatMap((point) => circle(point, "ring better", 0.48)),
    ...faulted.flatMap((point) => circle(point, "ring faulted", 0.4)),
    ...hintedTurn(is.hinted(), hint),
    ...circle(aimed, `stone ghost ${hand() ?? "grey"}`, radius),
    ...circle(notice?.point, "ring refused", 0.5),
  ]);
  const held = mayMove() ? (hand() ?? "grey") : "";
  $("board").dataset.hand = draft ? $("setup").elements.tool.value : held;
  const singled = {
    "last move": last,
    [chainName(node, stones)]: node.chain ?? [],
    chosen: begun?.picks ?? [],
    hint: is.hinted(),
    "move that was played": faulted,
    "better move": picksOf(better),
  };
  describePoints(stones, links, singled, marked);
}

function chainName({ chain = [], winner }, stones) {
  return chain.every((point) => stones[point] === winner) ? "winning chain" : "deciding chain";
}

function build(geometry) {
  const { box, look, patches, grid, borders, discs, labels, fixed, stars, rows } = geometry;
  setPlaces(geometry);
  drawn = {};
  radius = (look === "cells" ? 0.43 : 0.478) * geometry.stone_size;
  $("board").dataset.look = look;
  document.documentElement.style.setProperty("--aspect", box[2] / box[3]);
  const label = (place) => writing(place, place.text, "label", 0.1 + box[2] * 0.016);
  const name = (place) => writing(place, place.name, "name", geometry.name_height);
  const border = ([stroke, d]) => svg("path", { class: `border ${stroke}`, stroke, d });
  const picture = svg(
    "svg",
    { viewBox: box.join(" "), "aria-hidden": true },
    definitions(),
    ...Object.entries(patches).map(([fill, d]) => svg("path", { class: "patch", fill, d })),
    svg("path", { class: "lines", d: grid }),
    ...Object.entries(borders).map(border),
    ...discs.map(({ ink, radius, points }) => {
      const dots = points.map((point) => [point, point]);
      return segments(dots, "discs", { stroke: ink, "stroke-width": 2 * radius });
    }),
    ...stars.flatMap((point) => circle(point, "star", 0.085)),
    ...labels.map(label),
    ...(geometry.name_height ? rows.flat().map(name) : []),
    ...fixed.map((place) => disc(place, `stone fixed ${place.colour}`, radius)),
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
    gradient("grey", lit, [
      [0, "#c3c6cb"],
      [0.5, "#8d9096"],
      [1, "#63666c"],
    ]),
    gradient("shadow", {}, [
      [0.72, "#2a170099"],
      [1, "#2a170000"],
    ]),
    svg("marker", { id: "arrow", orient: "auto" }, svg("path", { d: "M2 0L-3 2.5V-2.5Z" })),
  );
}

function drawLinks(links, stones) {
  return ["black", "white"].flatMap((colour) => {
    const own = links.filter(([point]) => stones[point] === colour);
    const claimed = own.map((link) => state.geometry.claims[link]).join("");
    if (claimed) return [svg("path", { class: `filled ${colour}`, d: claimed })];
    return own.length ? [segments(own, "link-edge"), segments(own, `link ${colour}`)] : [];
  });
}

function drawStones(stones, last, { captured }) {
  const points = Object.keys(stones);
  const offset = { transform: "translate(0.035 0.06)" };
  const kind = (at) => `${stones[at]} ${last.includes(at) && !drawn[at] ? "fresh" : ""}`;
  const fill = (at) => shape(at, `filled ${stones[at]}`, `M${placeOf(at).cell.join("L")}Z`);
  return [
    ...(state.geometry.fills_cells ? points.map(fill) : []),
    ...points.flatMap((point) => circle(point, "shadow", radius + 0.06, offset)),
    ...points.flatMap((point) => circle(point, `stone ${kind(point)}`, radius)),
    ...captured
      .filter((p) => drawn[p] && !stones[p])
      .flatMap((p) => circle(p, `stone taken ${drawn[p]}`, radius)),
  ];
}

function lastMove({ placed, captured }, last, marked) {
  const rings = last
    .filter((point) => !marked.has(point))
    .flatMap((point) => circle(point, `last ${placed[point]}`, 0.22 * state.geometry.stone_size));
  return [...rings, ...captured.map((point) => shape(point, "gap", cross(0.14)))];
}

function chain({ chain: points, placed }, last, links) {
  const won = new Set(points);
  const isWon = (link) => link.every((point) => won.has(point));
  const joined = [...state.geometry.links, ...links].filter(isWon);
  return [
    segments(joined, "chain"),
    ...points.flatMap((point) => circle(point, "chain-stone", 0.12)),
    ...last.flatMap((point) => circle(point, `last ${placed[point]}`, 0.26)),
  ];
}

/** Each point has the stone that it would get, and its number if there are several. */
function hintedTurn(picks, step) {
  const points = picks.filter(placeOf);
  return points.flatMap((point, at) => {
    const colour = step.placed[point];
    return [
      ...(colour ? circle(point, `stone ghost ${colour}`, 0.36) : []),
      ...circle(point, "ring hint", 0.42),
      ...(points.length > 1 ? [figure(point, at + 1, colour)] : []),
    ];
  });
}

/** Nobody would think of choosing a stone, so those that may be chosen next get a dot. */
function turnUnderWay({ picks, legal }, stones) {
  return [
    ...picks.flatMap((point) => circle(point, "ring chosen", radius + 0.04)),
    ...legal.filter((point) => stones[point]).flatMap((point) => circle(point, "offered", 0.13)),
  ];
}
