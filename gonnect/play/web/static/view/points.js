// The board as a grid of named points, for the mouse, a finger, the keyboard and a screen reader.

import { aim, complain, placeInDraft, play } from "../actions.js";
import { $, html, setAttribute } from "./dom.js";
import { mayMove, state } from "../state.js";

const LEAST_TAP_PX = 36; // On a finer grid a finger often misses, so its first tap only aims.
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

let rows = [];
let typed = "";
let byTouch = false;

export function buildPoints({ box: [left, top, width, height], rows: points }) {
  const cell = ({ name, x, y }) => {
    const element = html("div", { role: "gridcell", tabindex: -1, "data-point": name });
    Object.assign(element.style, {
      left: `${(100 * (x - left)) / width}%`,
      top: `${(100 * (y - top)) / height}%`,
      width: `${100 / width}%`,
      height: `${100 / height}%`,
    });
    return element;
  };
  rows = points.map((row) => row.map(cell));
  const middle = rows[rows.length >> 1];
  middle[middle.length >> 1].tabIndex = 0;
  const grid = html(
    "div",
    { role: "grid", "aria-label": "Points", "aria-describedby": "board-help" },
    ...rows.map((cells) => html("div", { role: "row" }, ...cells)),
  );
  grid.addEventListener("keydown", onKey);
  grid.addEventListener("pointerdown", (event) => (byTouch = event.pointerType === "touch"));
  grid.addEventListener("mousedown", leaveKeysToThePage);
  grid.addEventListener("click", ({ target }) => target.dataset.point && choose(target, byTouch));
  return grid;
}

export function describePoints(stones, { move, chain = [] }) {
  for (const cell of rows.flat()) {
    const { point } = cell.dataset;
    const facts = [point, stones[point] ?? "empty"];
    if (point === move) facts.push("last move");
    if (chain.includes(point)) facts.push("winning chain");
    if (point === state.hint) facts.push("hint");
    setAttribute(cell, "aria-label", facts.join(", "));
    cell.classList.toggle("empty", !stones[point]);
  }
}

/** After a click, the arrow keys should step through the game, and not over the board. */
function leaveKeysToThePage(event) {
  event.preventDefault();
  document.activeElement.blur();
}

function choose(cell, byFinger) {
  const { point } = cell.dataset;
  const isRisky = byFinger && cell.offsetWidth < LEAST_TAP_PX && cell.classList.contains("empty");
  if (state.draft) placeInDraft(point, $("setup").elements.tool.value);
  else if (isRisky && mayMove() && state.aimed !== point) aim(point);
  else play(point).catch(complain);
}

function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === "Enter" || key === " ") choose(target, false);
  else if (key in ARROWS) focus(neighbour(target, ARROWS[key]));
  else if (/^[a-z0-9]$/i.test(key)) focus(named(key));
  else return;
  event.preventDefault();
}

/** Up and down keep to the lettered column, as far as the board's shape allows. */
function neighbour(cell, [down, right]) {
  const row = rows.findIndex((cells) => cells.includes(cell));
  const [cells, index] = [rows[row + down] ?? [], rows[row].indexOf(cell)];
  if (right) return cells[index + right];
  const inColumn = cells.find(({ dataset }) => dataset.point[0] === cell.dataset.point[0]);
  return inColumn ?? cells[Math.min(index, cells.length - 1)];
}

/** A letter starts a point's name, and digits add to it. */
function named(key) {
  typed = /\d/.test(key) ? typed + key : key.toUpperCase();
  return rows.flat().find((cell) => cell.dataset.point === typed);
}

export const focusBoard = () => focus(rows.flat().find((cell) => cell.tabIndex === 0));

function focus(cell) {
  if (!cell) return;
  for (const each of rows.flat()) each.tabIndex = each === cell ? 0 : -1;
  cell.focus();
}
