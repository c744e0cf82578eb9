// The page's address holds its game after "#", as in #game=hex&size=9&moves=C3,swap,E5&at=2.

import { tell } from "./actions.js";
import { ask, configOf } from "./api.js";
import { begin, newGame, settleDraft } from "./games.js";
import { replayedTree, setupOf } from "./record.js";
import { isGuessing, picksOf, played, state } from "./state.js";
import { gameOf, line, path } from "./tree.js";
import { count } from "./view/words.js";

const LONGEST = 20_000; // The longest game takes under half.
const SETTLE_MS = 200; // Browsers limit how often an address may change.
const SETUP = ["black", "white", "grey", "order"];
const LIST = /(?:)/;
const FIELDS = {
  game: /^[^\s/\\]+$/,
  size: /^\d{1,3}$/,
  swap: /^(yes|no)$/,
  ...Object.fromEntries(SETUP.map((name) => [name, LIST])),
  turn: /^(black|white)$/,
  moves: LIST,
  at: /^\d{1,5}$/,
};

const written = (moves) =>
  moves.map((move) => picksOf(move).map(encodeURIComponent).join("+")).join(",");

/** That of the line on show. While a move is to be guessed, it stops short of the answer. */
function address() {
  const { game: table, config, geometry } = state;
  const { tree } = table;
  const { game, size, swap, setup, moves } = gameOf(tree, isGuessing() ? path(tree) : line(tree));
  const isSetUp = "PL" in setupOf(tree.start, geometry.opening);
  const made = played().length - 1;
  const fields = [
    ["game", config.games.length > 1 && encodeURIComponent(game)],
    ["size", size],
    ["swap", config.has_swap && !swap && !isSetUp && "no"],
    ...SETUP.map((name) => [name, isSetUp && written(setup[name] ?? [])]),
    ["turn", isSetUp && setup.turn],
    ["moves", written(moves)],
    ["at", made < moves.length && `${made}`],
  ];
  const url = new URL(location.href);
  url.hash = fields.flatMap(([name, value]) => (value ? `${name}=${value}` : [])).join("&");
  return url.href;
}

let timer;

export function showAddress() {
  clearTimeout(timer);
  const show = () => address() === location.href || history.replaceState(null, "", address());
  timer = setTimeout(show, SETTLE_MS);
}

/** A frame, or a page without TLS, may have no clipboard. */
export async function copyLink() {
  await settleDraft();
  const link = address();
  try {
    await navigator.clipboard.writeText(link);
    tell("Copied a link to this position");
  } catch {
    tell("", { text: `Copy this link: ${link}` }); // As it is, with no full stop.
  }
}

/** Opens the game of an address's part from "#" on. Without moves or stones, it is to be played. */
export async function follow(hash) {
  try {
    await open(fieldsOf(hash));
  } catch (error) {
    throw new Error(`The link cannot be opened: ${error.message}`);
  }
}

function fieldsOf(hash) {
  if (hash.length > LONGEST) throw new Error(`it is over ${count(LONGEST, "character")} long`);
  const fields = {};
  for (const [key, value] of new URLSearchParams(hash.slice(1))) {
    const name = key.toLowerCase();
    const text = FIELDS[name] === LIST ? value : value.toLowerCase();
    const isSound = Object.hasOwn(FIELDS, name) && FIELDS[name].test(text) && !(name in fields);
    if (!isSound) throw new Error(`it is damaged at “${`${key}=${value}`.slice(0, 40)}”`);
    fields[name] = text;
  }
  return fields;
}

/** An address reads the "+" between a turn's steps as a space. */
const listed = (text = "") =>
  text.split(",").flatMap((move) => move.trim().replace(/[ +]+/g, ",") || []);

async function open(fields) {
  const config = await configOf(fields.game);
  const size = Number(fields.size ?? config.size);
  const [moves, turn] = [listed(fields.moves), fields.turn ?? "black"];
  const stones = Object.fromEntries(SETUP.map((name) => [name, listed(fields[name])]));
  const setup = [...SETUP, "turn"].some((name) => name in fields) && { ...stones, turn };
  const start = { game: config.game, size, swap: fields.swap !== "no" && !setup };
  const at = Number(fields.at ?? moves.length);
  if (at > moves.length) throw new Error(`it has no move ${at}, and may have been cut short`);
  if (!setup && !moves.length) {
    return newGame({ ...state.choices, ...start, colour: "black", handicap: 0 });
  }
  const answer = await ask("replay", { game: { ...start, ...(setup && { setup }), moves } });
  const tree = replayedTree(answer);
  tree.at = line(tree)[at].id;
  await begin({ tree }, answer.geometry);
}
