// The tree of moves, and the ways between its lines. The real game is its top row.

import { promote, rejoin, show } from "../actions.js";
import { shown, state } from "../state.js";
import * as trees from "../tree.js";
import { $, html, onPress, redraw, reveal, setAttribute, setEnabled, svg } from "./dom.js";

const STEP_PX = 20;

const cursor = svg("circle", { class: "cursor", r: 0.44 });
let places = new Map(); // For each node's id, its column and row.

export function wireBranches() {
  onPress("rejoin", rejoin);
  onPress("promote", promote);
  $("branches").addEventListener("click", ({ target }) => {
    if (target.dataset.node) show(Number(target.dataset.node));
  });
  $("tree").addEventListener("click", ({ clientX, clientY }) => {
    const { left, top } = $("tree").firstChild.getBoundingClientRect();
    const [column, row] = [clientX - left, clientY - top].map((at) => Math.floor(at / STEP_PX));
    const found = [...places].find(([, place]) => place.column === column && place.row === row);
    if (found) show(found[0]);
  });
}

export function drawBranches() {
  const { tree } = state.game;
  const nodes = [...trees.walk(tree, trees.allChildren)];
  $("forks").hidden = !nodes.some((node) => node.children.length > 1 || node.isUndone);
  for (const id of ["rejoin", "promote"]) setEnabled($(id), !trees.showsRealGame(tree));
  const looks = nodes.map((node) => [node.id, node.parent, kindOf(node)]);
  redraw($("tree"), looks, () => [picture(tree, nodes)]);
  const { column, row } = places.get(tree.at);
  setAttribute(cursor, "cx", column);
  setAttribute(cursor, "cy", row);
  reveal(cursor, $("tree"), tree.at);
  drawSiblings(tree);
}

const kindOf = ({ move, colour, isUndone }) =>
  `${move ? colour : "note"} ${isUndone ? "undone" : ""}`;

/** Each line takes the first row that is free along all of it, below its parent's. */
function layOut(tree, nodes) {
  const placed = new Map();
  const freeRows = [];
  for (const first of nodes) {
    if (placed.has(first.id)) continue;
    const run = [];
    const leaves = (node) => node.isAside || (node.isUndone && !first.isUndone);
    for (let node = first; node && (node === first || !leaves(node)); ) {
      run.push(node);
      [node] = trees.allChildren(tree, node);
    }
    const from = placed.get(first.parent) ?? { column: -1, row: -1 };
    const row = run.reduce(
      (least, _, i) => Math.max(least, freeRows[from.column + 1 + i] ?? 0),
      from.row + 1,
    );
    run.forEach(({ id }, i) => {
      placed.set(id, { column: from.column + 1 + i, row });
      freeRows[from.column + 1 + i] = row + 1;
    });
    freeRows[from.column] = Math.max(freeRows[from.column] ?? 0, row); // The link passes there.
  }
  return placed;
}

/** One path for each kind of link and of dot, since a record may have thousands. */
function picture(tree, nodes) {
  places = layOut(tree, nodes);
  const paths = new Map([
    ["link", ""],
    ["link real", ""],
  ]);
  const draw = (kind, d) => paths.set(kind, (paths.get(kind) ?? "") + d);
  const real = new Set(trees.realLine(tree));
  let [width, height] = [0, 0];
  for (const node of nodes) {
    const [{ column, row }, from] = [places.get(node.id), places.get(node.parent)];
    const link =
      from && `M${from.column} ${from.row}V${Math.max(from.row, row - 1)}L${column} ${row}`;
    if (link) draw(real.has(node) ? "link real" : "link", link);
    const r = node.move ? 0.3 : 0.16;
    draw(
      `dot ${kindOf(node)}`,
      `M${column - r} ${row}a${r} ${r} 0 0 0 ${2 * r} 0a${r} ${r} 0 0 0 ${-2 * r} 0`,
    );
    [width, height] = [Math.max(width, column + 1), Math.max(height, row + 1)];
  }
  const size = { width: width * STEP_PX, height: height * STEP_PX };
  const shapes = [...paths].map(([kind, d]) => svg("path", { class: kind, d }));
  return svg("svg", { viewBox: `-0.5 -0.5 ${width} ${height}`, ...size }, ...shapes, cursor);
}

/** The moves that were tried in place of the one on show, and that one, in a lasting order. */
function drawSiblings(tree) {
  const parent = tree.nodes[shown().parent];
  const all = parent?.children.length > 1 ? trees.allChildren(tree, parent) : [];
  const siblings = all.map(({ id, move, closes }) => [id, move ?? (closes ? "End" : "Note")]);
  siblings.sort(([a], [b]) => a - b);
  redraw($("branches"), siblings, () =>
    siblings.map(([id, text]) => html("button", { "data-node": id }, text)),
  );
  for (const button of $("branches").children) {
    setAttribute(button, "aria-current", Number(button.dataset.node) === tree.at ? "step" : null);
  }
}
