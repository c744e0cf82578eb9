// The board as a grid of named points, for the mouse, a finger, the keyboard and a screen reader.

import { aim, cancel, tell } from "../../actions.js";
import { placeInDraft } from "../../games.js";
import { playOrGuess } from "../../quiz.js";
import { mayMove, state } from "../../state.js";
import { $, html, setAttribute } from "../dom.js";
import { placeOf } from "./shapes.js";

const LEAST_TAP_PX = 36; // On a finer grid a finger often misses, so its first tap only aims.
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
const MARKS = { TR: "triangle", SQ: "square", SL: "selected", MA: "cross", CR: "circle" };

let rows = [];
let typed = "";
let byTouch = false;

/** A cell's own outline takes the clicks, so that no corner is missed and no neighbour's taken. */
function setOutline(element, corners) {
  const reach = corners.map((corner) => corner.map((at) => `${50 + 25 * at}%`).join(" "));
  element.style.setProperty("--cell", `polygon(${reach})`);
}

export function buildPoints({ box: [left, top, width, height], rows: points, cell: corners }) {
  const cell = ({ name, x, y, cell: own }) => {
    const element = html("div", { role: "gridcell", tabindex: -1, "data-point": name });
    Object.assign(element.style, {
      left: `${(100 * (x - left)) / width}%`,
      top: `${(100 * (y - top)) / height}%`,
      width: `${100 / width}%`,
      height: `${100 / height}%`,
    });
    if (own) setOutline(element, own);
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
  setOutline(grid, corners);
  grid.addEventListener("keydown", onKey);
  grid.addEventListener("focusout", (event) => grid.contains(event.relatedTarget) || (typed = ""));
  grid.addEventListener("pointerdown", (event) => (byTouch = event.pointerType === "touch"));
  grid.addEventListener("mousedown", leaveKeysToThePage);
  grid.addEventListener("click", ({ target }) => target.dataset.point && choose(target, byTouch));
  return grid;
}

/** `singled` gives the points for each of some descriptions, and `marked` the record's marks. */
export function describePoints(stones, links, singled, marked) {
  const partners = {};
  for (const [one, two] of links.flatMap((ends) => [ends, [ends[1], ends[0]]])) {
    (partners[one] ??= []).push(two);
  }
  for (const cell of rows.flat()) {
    const { point } = cell.dataset;
    const facts = [point, stones[point] ?? "empty"];
    facts.push(...Object.keys(singled).filter((fact) => singled[fact].includes(point)));
    if (partners[point]) facts.push(`linked to ${partners[point].join(" and ")}`);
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
  else playOrGuess(point);
}

function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const isName = /^[a-z0-9]$/i.test(key) || (key.length === 1 && names().join("").includes(key));
  if (isName) focus(named(key.toUpperCase()));
  else if (key === "Enter" || key === " ") enter(target);
  else if (key in ARROWS) focus(neighbour(target, ARROWS[key]));
  else if (key === "Escape" && !typed && state.begun) cancel();
  else if (key !== "Escape" && key !== "Backspace") return;
  if (!isName) typed = "";
  event.preventDefault();
}

/** What was typed counts, and not the last point on the way to it. */
function enter(cell) {
  if (!typed || typed === nameOf(cell)) choose(cell, false);
  else tell(`${typed.slice(0, 20)} is not a point of this board`, { problem: true });
}

/** Up and down keep to the lettered column, as far as the board's shape allows. */
function neighbour(cell, [down, right]) {
  if (!state.geometry.has_coordinates) return nearest(cell, down, right);
  const row = rows.findIndex((cells) => cells.includes(cell));
  const [cells, index] = [rows[row + down] ?? [], rows[row].indexOf(cell)];
  if (right) return cells[index + right];
  const column = (each) => nameOf(each).replace(/\d+$/, "");
  const inColumn = cells.find((each) => column(each) === column(cell));
  return inColumn ?? cells[Math.min(index, cells.length - 1)];
}

/** Off a grid, an arrow leads to the nearest point that way, and the straighter the better. */
function nearest(cell, down, right) {
  const from = placeOf(cell.dataset.point);
  const cost = (each) => {
    const { x, y } = placeOf(each.dataset.point);
    const ahead = (x - from.x) * right + (y - from.y) * down;
    const aside = Math.abs((x - from.x) * down + (y - from.y) * right);
    return ahead > 0.2 && aside < 3 * ahead ? ahead + 1.5 * aside : Infinity;
  };
  return rows.flat().reduce((best, each) => (cost(each) < cost(best) ? each : best), cell);
}

const nameOf = (cell) => cell.dataset.point.toUpperCase();
const names = () => rows.flat().map(nameOf);

/** A letter after a digit starts another name, unless one goes on so. */
function named(key) {
  const goesOn = names().some((name) => name.startsWith(typed + key));
  typed = !goesOn && /\d$/.test(typed) && !/\d/.test(key) ? key : typed + key;
  return rows.flat().find((cell) => nameOf(cell) === typed);
}

export const focusBoard = () => focus(rows.flat().find((cell) => cell.tabIndex === 0));

function focus(cell) {
  if (!cell) return;
  for (const each of rows.flat()) each.tabIndex = each === cell ? 0 : -1;
  cell.focus();
}
