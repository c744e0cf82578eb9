// All that the page knows, and what follows from it.

import { current, gameOf, path, positions } from "./tree.js";

export const state = {
  // Each tab stores these.
  // { tree, mode: "play" or "study", level,
  //   names: the players', by their colours before any swap,
  //   you: your colour before any swap, or null with no bot at the table,
  //   choices: those of New game, if it began there,
  //   draft: { stones, turn }, while a position is being set up }
  game: null,
  earlier: [], // The games that others replaced, the latest first.
  choices: null, // Those of the last new game.
  showChances: true,
  showOwnership: false,

  // The engine gives these for the game on show.
  config: null, // Its sizes, levels and limits, and its rules in words.
  geometry: null,

  // The rest belongs to the position on show.
  begun: null, // A turn of several picks that is under way: { picks, legal }, and a step's fields.
  notice: null, // { text, problem, point }
  hint: null, // A move.
  aimed: null, // The point that one more tap plays.
  analysis: null,
  preview: null, // The candidate whose line is on the board.
  thinking: false,
};

export const other = (colour) => (colour === "black" ? "white" : "black");

/** The node on show, which may be a note. */
export const shown = () => current(state.game.tree);
export const played = () => positions(path(state.game.tree));
/** The node of the position on show. */
export const here = () => played().at(-1);

/** The game up to there, with any picks, as the engine reads it. */
export const gameHere = () => ({ ...gameOf(state.game.tree), picks: state.begun?.picks });

/** The extra moves that are legal now. */
export const extras = () => (state.begun ?? here()).extras ?? [];

/** The colour that an empty point would get now; null if that is still to be chosen. */
export function hand() {
  const node = state.begun ?? here();
  return "hand" in node ? node.hand : node.turn;
}

export const isOver = () => Boolean(here().ending || shown().resigned);
export const isPlaying = () => state.game.mode === "play" && state.game.you !== null;
export const isStudying = () => state.game.mode === "study" && !state.game.draft;

/** Turns a colour before any swap into that player's colour at a position, and back. */
export const afterSwap = (colour, position = here()) => (position.swapped ? other(colour) : colour);

export const yourColour = () => state.game.you && afterSwap(state.game.you);
export const isBotsTurn = () => isPlaying() && !isOver() && here().turn !== yourColour();
export const mayMove = () => !isOver() && !isBotsTurn();

/** Where Undo leads, if anywhere. Against the bot, that is to before your last move. */
export function undoTarget() {
  if (shown().resigned && !shown().isRecorded) return here();
  const isYours = (node) => !isPlaying() || node.turn === afterSwap(state.game.you, node);
  return played().slice(0, -1).findLast(isYours);
}

/** The move that the bot would have made in place of a mistake that is on show. */
export function betterMove() {
  const isJudged = state.showChances && !state.game.draft && here().mistake;
  return isJudged ? played().at(-2).best : null;
}
