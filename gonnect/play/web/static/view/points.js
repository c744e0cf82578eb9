// The board as a grid of named points, for the mouse, a finger, the keyboard and a screen reader.

import { aim, complain, play, tell } from "../actions.js";
import { placeInDraft } from "../games.js";
import { mayMove, state } from "../state.js";
import { $, html, setAttribute } from "./dom.js";

const LEAST_TAP_PX = 36; // On a finer grid a finger often misses, so its first tap only aims.
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
const MARKS = { TR: "triangle", SQ: "square", SL: "selected", MA: "cross", CR: "circle" };

let rows = [];
let typed = "";
let byTouch = false;

export function buildPoints({ box: [left, top, width, height], rows: points, cell: corners }) {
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
  // A cell's own outline takes the clicks, so that no corner is missed and no neighbour's taken.
  const reach = corners.map((corner) => corner.map((at) => `${50 + 50 * at}%`).join(" "));
  grid.style.setProperty("--cell", `polygon(${reach})`);
  grid.addEventListener("keydown", onKey);
  grid.addEventListener("focusout", (event) => grid.contains(event.relatedTarget) || (typed = ""));
  grid.addEventListener("pointerdown", (event) => (byTouch = event.pointerType === "touch"));
  grid.addEventListener("mousedown", leaveKeysToThePage);
  grid.addEventListener("click", ({ target }) => target.dataset.point && choose(target, byTouch));
  return grid;
}

/** `singled` gives the point for each of some descriptions, and `marked` the record's marks. */
export function describePoints(stones, { move, chain = [] }, singled, marked) {
  for (const cell of rows.flat()) {
    const { point } = cell.dataset;
    const facts = [point, stones[point] ?? "empty"];
    if (point === move) facts.push("last move");
    if (chain.includes(point)) facts.push("winning chain");
    facts.push(...Object.keys(singled).filter((fact) => singled[fact] === point));
    if (marked.has(point)) facts.push(marked.get(point).label ?? MARKS[marked.get(point).name]);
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
  if (state.game.draft) placeInDraft(point, $("setup").elements.tool.value);
  else if (isRisky && mayMove() && state.aimed !== point) aim(point);
  else play(point).catch(complain);
}

function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const isName = /^[a-z0-9]$/i.test(key);
  if (isName) focus(named(key.toUpperCase()));
  else if (key === "Enter" || key === " ") enter(target);
  else if (key in ARROWS) focus(neighbour(target, ARROWS[key]));
  else if (key !== "Escape" && key !== "Backspace") return;
  if (!isName) typed = "";
  event.preventDefault();
}

/** What was typed counts, and not the last point on the way to it. */
function enter(cell) {
  if (!typed || typed === cell.dataset.point) choose(cell, false);
  else tell(`${typed.slice(0, 20)} is not a point of this board`, { problem: true });
}

/** Up and down keep to the lettered column, as far as the board's shape allows. */
function neighbour(cell, [down, right]) {
  const row = rows.findIndex((cells) => cells.includes(cell));
  const [cells, index] = [rows[row + down] ?? [], rows[row].indexOf(cell)];
  if (right) return cells[index + right];
  const inColumn = cells.find(({ dataset }) => dataset.point[0] === cell.dataset.point[0]);
  return inColumn ?? cells[Math.min(index, cells.length - 1)];
}

/** A letter after a digit starts another name. */
function named(key) {
  typed = /\d$/.test(typed) && !/\d/.test(key) ? key : typed + key;
  return rows.flat().find((cell) => cell.dataset.point === typed);
}

export const focusBoard = () => focus(rows.flat().find((cell) => cell.tabIndex === 0));

function focus(cell) {
  if (!cell) return;
  for (const each of rows.flat()) each.tabIndex = each === cell ? 0 : -1;
  cell.focus();
}
