// All that the page knows, and what follows from it.

import { current, gameOf, path, positions } from "./tree.js";

export const state = {
  // Each tab stores these.
  // { tree, mode: "play" or "study", level,
  //   names, ranks, teams: the players', by their colours before any swap; result: a record's,
  //   you: your colour before any swap, or null with no bot at the table,
  //   choices: those of New game, if it began there,
  //   isPlayed: whether a move has been made in Play; isCounted: whether `run` has its result,
  //   draft: { stones, turn, links }, while a position is being set up,
  //   quiz: see quiz.js }
  game: null,
  earlier: [], // The games that others replaced, the latest first.
  choices: null, // Those of the last new game.
  run: null, // { of, wins }: your wins in a row, at one game and level.
  showChances: true,
  showOwnership: false,

  unkept: null, // What the browser has no room to store, in words.

  // The engine gives these for the game on show.
  config: null, // Its sizes, levels and limits, and its rules in words.
  geometry: null,

  // The rest belongs to the position on show.
  begun: null, // A turn of several picks that is under way: { picks, legal }, and a step's fields.
  notice: null, // { text, problem, point }
  hint: null, // The step of a whole turn.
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
export const isGuessing = () => Boolean(state.game.quiz?.isOpen);
export const isStudying = () => state.game.mode === "study" && !state.game.draft && !isGuessing();

/** Why the record's line on show cannot be played, if it cannot. */
export const problem = () => path(state.game.tree).find((node) => node.problem)?.problem;

/** Whether nobody has a colour yet, in a game where a pass decides them. */
export const isUnsettled = (position = here()) =>
  state.config.has_contract && Boolean(position.extras?.includes("pass"));

/** The nodes whose comments and marks are on show. A game's close leaves its last move's in view. */
export function annotated() {
  if (state.game.draft || isGuessing()) return [];
  const nodes = path(state.game.tree);
  return nodes.slice(nodes.findLastIndex((node) => !node.closes));
}

/** Turns a colour before any swap into that player's colour at a position, and back. */
export const afterSwap = (colour, position = here()) => (position.swapped ? other(colour) : colour);

export const yourColour = () => state.game.you && afterSwap(state.game.you);
const goesOn = () => !isOver() && !problem();
export const isBotsTurn = () => isPlaying() && goesOn() && here().turn !== yourColour();
export const mayMove = () => goesOn() && !isBotsTurn();

/** A turn's picks, in order. */
export const picksOf = (move) => move?.split(",") ?? [];

/** The stones that a turn took off the board, but not one that it moved. */
export const captures = ({ move, captured }) =>
  captured.filter((at) => !picksOf(move).includes(at));

/** The picks of the hint that are still to be made. */
export function hinted() {
  if (!state.hint) return [];
  const left = picksOf(state.hint.move).slice(state.begun?.picks.length);
  return left.length ? left : ["end"];
}

/** Where Undo leads, if anywhere. Against the bot, that is to before your last move. */
export function undoTarget() {
  if (isGuessing()) return undefined;
  if (shown().resigned && !shown().isRecorded) return here();
  const isYours = (node) => !isPlaying() || node.turn === afterSwap(state.game.you, node);
  return played().slice(0, -1).findLast(isYours);
}

/** The move that the bot would have made in place of a mistake that is on show. */
export function betterMove() {
  const isJudged = state.showChances && !state.game.draft && !isGuessing() && here().mistake;
  return isJudged ? played().at(-2).best : null;
}
