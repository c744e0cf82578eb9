// Between the page's tree and a record's, in which everything but a move is an SGF property.
//
// A game that ends off the board ends in a note that `closes` it, and holds its `result`.

import { afterSwap, other } from "./state.js";
import { add, children, plant, positions, realLine, visit, walk } from "./tree.js";

const COLOURS = { B: "black", W: "white" };
const BOTH = Object.values(COLOURS);
const initial = (colour) => colour[0].toUpperCase();
// SGF gives these by the colours at the end. The page keeps them by the colours before any swap.
const SEATED = {
  names: { black: "PB", white: "PW" },
  ranks: { black: "BR", white: "WR" },
  teams: { black: "BT", white: "WT" },
};
const signs = { BM: ["mistake", "blunder"], DO: ["doubtful"], TE: ["good"], IT: ["interesting"] };

/** With the node's name, if it has one. */
export const commentOn = ({ properties: { N = [], C = [] } }) => [...N, ...C].join("\n");

/** The record's own verdict on a move. */
export function markOn({ properties }) {
  const name = Object.keys(signs).find((each) => each in properties);
  return name && (signs[name][properties[name][0] - 1] ?? signs[name][0]);
}

/** The tree of the engine's `replay`, with its end on show. */
export function replayedTree({ game: { moves, ...start }, geometry, steps }, properties = {}) {
  const [first, ...rest] = steps.map((step) => ({ ...step, isRecorded: moves.length > 0 }));
  const setup = setupOf(start, geometry.opening);
  const tree = plant(start, { ...first, properties: { ...setup, ...properties } });
  for (const step of rest) tree.at = add(tree, tree.at, step).id;
  return tree;
}

/** Nothing is written for the stones that a game begins with, if they stand alone. */
export function setupOf({ setup: { black, white, grey = [], order = [], turn } }, opening = {}) {
  const held = [...black, ...white, ...grey];
  const removed = Object.keys(opening).filter((point) => !held.includes(point));
  const areUsual = ([colour, points]) => points.every((point) => opening[point] === colour);
  const isUsual = !removed.length && Object.entries({ black, white, grey }).every(areUsual);
  if (isUsual && turn === "black") return {};
  const lists = { AE: removed, AB: black, AW: white, AG: grey, OR: order, PL: [initial(turn)] };
  return Object.fromEntries(Object.entries(lists).filter(([, values]) => values.length));
}

/** The tree, the players and the result of a record that the engine opened. Its end is on show. */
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
  const seated = Object.entries(SEATED).map(([key, names]) => {
    const [black, white] = BOTH.map((colour) => fact(real, names[afterSwap(colour, end)]));
    return [key, { black, white }];
  });
  const players = Object.fromEntries(seated);
  // A bare position is nobody's game yet, like one that is set up here.
  real[0].isRecorded = Boolean(result || players.names.black || players.names.white || end.move);
  return { tree, result: resultBySeat(result, end), ...players };
}

/** As `afterSwap`, for the winner in SGF's RE. */
const resultBySeat = (result, end) =>
  result.replace(/^[BW](?=\+)/, (winner) => initial(afterSwap(COLOURS[winner], end)));

/** Notes after the last move, such as a resignation, belong to the close. */
function close(tree, real, result) {
  const notes = real.slice(real.indexOf(positions(real).at(-1)) + 1);
  if (!notes.length) notes.push(add(tree, real.at(-1).id, { isRecorded: true, isImplied: true }));
  for (const note of notes) note.closes = true;
  const winner = COLOURS[/^([BW])\+R/i.exec(result)?.[1].toUpperCase()];
  Object.assign(notes.at(-1), { result }, winner && { resigned: other(winner) });
}

/** All but what was taken back. */
export function toRecord(played) {
  const { tree } = played;
  const isWritten = ({ isImplied }) => !isImplied;
  const real = realLine(tree).filter(isWritten);
  const [nodes, places] = [[], new Map()];
  const write = ({ parent, move = null, colour = null, properties }) =>
    nodes.push({ parent: places.get(parent) ?? null, move, colour, properties: { ...properties } });
  for (const node of [...walk(tree)].filter(isWritten)) {
    places.set(node.id, write(node) - 1);
    // Without a blank node, a side line from the game's end would be read as more of the game.
    if (node === real.at(-1) && children(tree, node).some(isWritten)) write({ parent: node.id });
  }
  const written = real.map(({ id }) => nodes[places.get(id)]);
  const end = positions(real).at(-1);
  for (const [key, names] of Object.entries(SEATED)) {
    for (const colour of played[key] ? BOTH : []) {
      setFact(written, names[colour], played[key][afterSwap(colour, end)]);
    }
  }
  setFact(written, "RE", gameResult(played));
  const { game, size, swap } = tree.start;
  return { game, size, swap, nodes };
}

/** That of the real game. A record keeps its own, if a line without one is promoted. */
export function gameResult({ tree, result = "" }) {
  const real = realLine(tree);
  return resultOf(real) || resultBySeat(result, positions(real).at(-1));
}

/** SGF's RE for a line, or "" if it is undecided. */
function resultOf(nodes) {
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
