// Between the page's tree and a record's, in which everything but a move is an SGF property.
//
// A game that ends off the board ends in a note that `closes` it, and holds its `result`. So a
// move that is added after its last one starts a side line.

import { afterSwap, other } from "./state.js";
import { add, children, plant, positions, realLine, visit, walk } from "./tree.js";

const COLOURS = { B: "black", W: "white" };
const initial = (colour) => colour[0].toUpperCase();
const signs = { BM: ["mistake", "blunder"], DO: ["doubtful"], TE: ["good"], IT: ["interesting"] };

/** With the node's name, if it has one. */
export const commentOn = ({ properties: { N = [], C = [] } }) => [...N, ...C].join("\n");

/** The record's own verdict on a move. */
export function markOn({ properties }) {
  const name = Object.keys(signs).find((each) => each in properties);
  return name && (signs[name][properties[name][0] - 1] ?? signs[name][0]);
}

/** The tree of a game that has yet to begin, from the engine's `replay`. */
export function freshTree({ game: { moves, ...start }, geometry, steps }, properties = {}) {
  const setup = setupOf(start, geometry.opening);
  return plant(start, { ...steps[0], properties: { ...setup, ...properties } });
}

/** Nothing is written for the stones that a game begins with, if they stand alone. */
export function setupOf({ setup: { black, white, grey = [], turn } }, opening = {}) {
  const held = [...black, ...white, ...grey];
  const removed = Object.keys(opening).filter((point) => !held.includes(point));
  const areUsual = ([colour, points]) => points.every((point) => opening[point] === colour);
  const isUsual = !removed.length && Object.entries({ black, white, grey }).every(areUsual);
  if (isUsual && turn === "black") return {};
  const lists = { AE: removed, AB: black, AW: white, AG: grey, PL: [initial(turn)] };
  return Object.fromEntries(Object.entries(lists).filter(([, values]) => values.length));
}

/** The tree and the names of a record that the engine opened, with its end on show. */
export function fromRecord({ game, size, swap, start, nodes }) {
  const fields = ({ step, properties, problem }) => ({
    ...step,
    ...(problem && { problem }),
    properties,
    isRecorded: true,
  });
  const tree = plant({ game, size, swap, setup: start }, fields(nodes[0]));
  for (const node of nodes.slice(1)) add(tree, node.parent, fields(node));
  const real = realLine(tree);
  const end = positions(real).at(-1);
  const result = fact(real, "RE");
  if (result && end.ending) end.result = result;
  else if (result) close(tree, real, result);
  visit(tree, realLine(tree).at(-1).id);
  const name = (colour) => fact(real, `P${initial(afterSwap(colour, end))}`);
  return { tree, names: { black: name("black"), white: name("white") } };
}

/** Notes after the last move, such as a resignation, belong to the close. */
function close(tree, real, result) {
  const notes = real.slice(real.indexOf(positions(real).at(-1)) + 1);
  if (!notes.length) notes.push(add(tree, real.at(-1).id, { isRecorded: true, isImplied: true }));
  for (const note of notes) note.closes = true;
  const winner = COLOURS[/^([BW])\+R/i.exec(result)?.[1].toUpperCase()];
  Object.assign(notes.at(-1), { result }, winner && { resigned: other(winner) });
}

/** All but what was taken back. `names` go by the colours before any swap. */
export function toRecord({ tree, names }) {
  // A note that only the page needs is still written where it keeps a side line from being real.
  const isNeeded = (node) => !node.isImplied || children(tree, tree.nodes[node.parent]).length > 1;
  const copies = new Map();
  for (const node of walk(tree)) {
    const { move = null, colour = null, properties } = node;
    const parent = copies.get(node.parent)?.place ?? null;
    const copy = { place: copies.size, parent, move, colour, properties: { ...properties } };
    if (isNeeded(node)) copies.set(node.id, copy);
  }
  const real = realLine(tree);
  const written = real.flatMap(({ id }) => copies.get(id) ?? []);
  const end = positions(real).at(-1);
  for (const colour of ["black", "white"]) {
    setFact(written, `P${initial(colour)}`, names?.[afterSwap(colour, end)] ?? "");
  }
  setFact(written, "RE", resultOf(real));
  const { game, size, swap } = tree.start;
  return { game, size, swap, nodes: [...copies.values()].map(({ place, ...node }) => node) };
}

/** SGF's RE for a line, or "" if it is undecided. */
export function resultOf(nodes) {
  const [{ result, resigned }, end] = [nodes.at(-1), positions(nodes).at(-1)];
  if (result ?? end.result) return result ?? end.result;
  if (resigned) return `${initial(other(resigned))}+R`;
  if (end.winner) return `${initial(end.winner)}+${margin(end)}`;
  return end.ending ? "0" : "";
}

/** The winner's lead, where each score is one number. */
function margin({ winner, score = {} }) {
  const [own, theirs] = [score[winner], score[other(winner)]];
  const lead = own?.length === 1 && theirs.length === 1 ? own[0] - theirs[0] : 0;
  return lead > 0 ? lead : "";
}

/** Such as a name. It belongs in the root, but may be anywhere in the real game. */
function fact(nodes, name) {
  const texts = nodes.map(({ properties }) => properties[name]?.[0].replaceAll("\n", " ").trim());
  return texts.find(Boolean) ?? "";
}

function setFact(nodes, name, text) {
  if (text === fact(nodes, name)) return;
  for (const { properties } of nodes) delete properties[name];
  if (text) nodes[0].properties[name] = [text];
}
