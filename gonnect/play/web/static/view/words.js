// What the page says about the game.

import {
  afterSwap,
  here,
  isBotsTurn,
  isOver,
  isPlaying,
  other,
  state,
  yourColour,
} from "../state.js";
import { path } from "../tree.js";

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const count = (number, noun) =>
  `${number.toLocaleString("en-GB")} ${noun}${number === 1 ? "" : "s"}`;

/** A value in [-1, 1] as a winning chance, out of 100. */
export const percent = (value) => Math.round(50 * (value + 1));

export const level = () =>
  state.config.levels.find(({ key }) => key === state.game.level) ?? state.config.levels[0];

/** Who holds a colour at the end of `nodes`; empty if nobody is named. */
export function playerName(colour, nodes) {
  const { you, names } = state.game;
  const seat = afterSwap(colour, nodes);
  if (you) return seat === you ? "You" : "Bot";
  return names?.[seat] ?? "";
}

export function headline() {
  if (state.draft) return "Set up a position";
  const { turn, resigned, next } = here();
  if (isOver()) {
    const winner = resigned ? other(resigned) : here().winner;
    if (!winner) return "A draw";
    if (!isPlaying()) return `${capital(winner)} wins`;
    return winner === yourColour() ? "You win!" : "The bot wins";
  }
  if (state.thinking) return "The bot is thinking…";
  if (!isPlaying() || next !== null) return `${capital(turn)} to move`;
  return isBotsTurn() ? "The bot’s move" : "Your move";
}

export function detail() {
  if (state.notice) return state.notice.text;
  if (state.draft) return "Choose a point to put a stone there, and again to take it off.";
  const node = here();
  if (node.resigned) return `${capital(node.resigned)} resigned.`;
  if (node.ending) return `${lastMove()} ${state.config.about.endings[node.ending]}`.trim();
  if (node.parent === null) return state.config.about.goal;
  if (node.result) return `${lastMove()} The record’s result is ${node.result}.`;
  const offer =
    node.can_swap && !isBotsTurn() ? " Answer it, or swap to take that stone over." : "";
  return lastMove() + offer;
}

function lastMove() {
  const { move, colour, captured, swapped } = here();
  const before = path(state.game.tree).at(-2);
  if (!before) return "";
  const yours = isPlaying() && colour === afterSwap(state.game.you, [before]);
  const who = isPlaying() ? (yours ? "You" : "The bot") : capital(colour);
  if (swapped && !before.swapped) {
    if (!isPlaying()) return "The players swapped colours.";
    return `${who} swapped, so you now play ${capital(yourColour())}.`;
  }
  const points = captured.length <= 3 ? captured.join(", ") : count(captured.length, "stone");
  return `${who} played ${move}${captured.length ? `, and captured ${points}` : ""}.`;
}
