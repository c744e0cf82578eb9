// All that the page knows, and what follows from it. Each tab stores its own.

import { current, path } from "./tree.js";

const KEY = "gonnect";
const VERSION = 1;

export const state = {
  config: null, // The server's sizes, levels and limits, and its game's rules in words.
  // { tree, mode: "play" or "study", level, names, details,
  //   you: your colour before any swap, or null with no bot at the table,
  //   seated: whether that was chosen for the whole game }
  game: null,
  previous: null, // The game that this one replaced.
  choices: null, // Those of the last new game.
  showChances: true,

  // The rest belongs to the position on show, and is not stored.
  draft: null, // { stones, turn }, while a position is being set up.
  notice: null, // { text, problem, point }
  hint: null, // A move.
  aimed: null, // The point that one more tap plays.
  analysis: null,
  preview: null, // The candidate whose line is on the board.
  thinking: false,
};

export const other = (colour) => (colour === "black" ? "white" : "black");
export const here = () => current(state.game.tree);
export const isOver = () => Boolean(here().ending || here().resigned);
export const isPlaying = () => state.game.mode === "play" && state.game.you !== null;
export const isStudying = () => state.game.mode === "study" && !state.draft;

/** Turns a colour before any swap into that player's colour at the end of `nodes`, and back. */
export const afterSwap = (colour, nodes = path(state.game.tree)) =>
  nodes.at(-1).swapped ? other(colour) : colour;

export const yourColour = () => state.game.you && afterSwap(state.game.you);
export const isBotsTurn = () => isPlaying() && !isOver() && here().turn !== yourColour();
export const mayMove = () => !isOver() && !isBotsTurn();
export const mayUndo = () => here().next === null && (here().resigned || movesToUndo() > 0);

/** Against the bot, undo goes back to before your last move. */
export function movesToUndo() {
  const nodes = path(state.game.tree);
  const yours = (node) => !isPlaying() || node.turn === afterSwap(state.game.you, [node]);
  const turn = nodes.slice(0, -1).findLastIndex(yours);
  return turn < 0 ? 0 : nodes.length - 1 - turn;
}

/** False if the browser has no room, or forbids storage. */
export function store() {
  const { game, previous, choices, showChances } = state;
  const write = (kept) => {
    try {
      sessionStorage.setItem(KEY, JSON.stringify({ version: VERSION, kept }));
      return true;
    } catch {
      return false;
    }
  };
  return write({ game, previous, choices, showChances }) || write({ game, choices, showChances });
}

export function recall() {
  try {
    const { version, kept } = JSON.parse(sessionStorage.getItem(KEY));
    if (version === VERSION && kept.game.tree.start.game === state.config.game) {
      Object.assign(state, kept);
    }
  } catch {
    // Nothing was stored, so a new game starts.
  }
}
