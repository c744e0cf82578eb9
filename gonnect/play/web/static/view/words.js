// What the page says about the game.

import * as is from "../state.js";
import { afterSwap, here, isPlaying, other, shown, state, yourColour } from "../state.js";
import { stones } from "../tree.js";

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const count = (number, noun) =>
  `${number.toLocaleString("en-GB")} ${noun}${number === 1 ? "" : "s"}`;

/** A value in [-1, 1] as a winning chance, out of 100. */
export const percent = (value) => Math.round(50 * (value + 1));

export function today() {
  const now = new Date();
  return new Date(now - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

export const level = () =>
  state.config.levels.find(({ key }) => key === state.game.level) ?? state.config.levels[0];

/** What a record calls you and the bot, by your colours before any swap. */
export const recordedNames = (you, { name } = {}) =>
  you && { [you]: "Human", [other(you)]: name ? `Gonnect Zero (${name})` : "Gonnect Zero" };

/** Who holds a colour in the position on show; empty if nobody is named. */
export function playerName(colour) {
  const { you, names } = state.game;
  const seat = afterSwap(colour);
  if (you) return seat === you ? "You" : "Bot";
  return names?.[seat] ?? "";
}

export function headline() {
  if (state.game.draft) return "Set up a position";
  if (is.isOver()) {
    const winner = shown().resigned ? other(shown().resigned) : here().winner;
    if (!winner) return "A draw";
    if (!isPlaying()) return `${capital(winner)} wins`;
    return winner === yourColour() ? "You win!" : "The bot wins";
  }
  if (state.thinking) return "The bot is thinking…";
  if (!isPlaying()) return `${capital(here().turn)} to move`;
  return is.isBotsTurn() ? "The bot’s move" : "Your move";
}

/** One number, or several that are compared in turn. */
export const scoreOf = (numbers) => numbers.join("-") || "0";

export function detail() {
  if (state.notice) return state.notice.text;
  if (state.game.draft) return "Choose a point to put a stone there, and again to take it off.";
  const [node, { resigned, result, problem }] = [here(), shown()];
  if (problem) return `This line cannot be played on: ${problem}. It is kept as it is written.`;
  if (resigned) return `${capital(resigned)} resigned.`;
  if (state.begun) return `So far: ${state.begun.picks.join(", ")}. ${nextPick()}`;
  if (node.ending) return `${lastMove()} ${ending(node)}`.trim();
  if (result) return `${lastMove()} The record’s result is ${result}.`.trim();
  // Whoever opens, the player sees one of these two positions.
  const isEarly = node.parent === null || state.game.tree.nodes[node.parent].parent === null;
  const caveat = (isEarly && state.config.caveats[state.game.tree.start.size]) || "";
  if (node.parent === null) return `${state.config.about.goal} ${caveat}`.trim();
  const swap = node.can_swap && !is.isBotsTurn() && "Answer it, or swap to take that move over.";
  return [lastMove(), swap, caveat].filter(Boolean).join(" ");
}

function nextPick() {
  const { legal, extras, hand } = state.begun;
  const held = stones(state.game.tree);
  const any = legal.some((pick) => held[pick]) ? "a dotted stone" : "a point";
  const point = hand ? `a point for a ${hand} stone` : any;
  const options = [...(legal.length > extras.length ? [point] : []), ...extras.map(capital)];
  return `Now choose ${options.join(" or ")}.`;
}

/** A game words its endings for the winner, to whom the loser is “the other side”. */
function ending({ ending, winner }) {
  const text = state.config.about.endings[ending];
  if (!winner) return text;
  const loser = isPlaying() && winner === yourColour() ? "The bot" : capital(other(winner));
  const isYou = isPlaying() && winner !== yourColour();
  const addressed = isYou ? text.replace("The other side has", "You have") : text;
  return addressed.replace("The other side", loser);
}

function lastMove() {
  const { move, colour, captured, swapped } = here();
  const before = is.played().at(-2);
  if (!before) return "";
  const yours = isPlaying() && colour === afterSwap(state.game.you, before);
  const who = isPlaying() ? (yours ? "You" : "The bot") : capital(colour);
  if (move === "swap") {
    if (!isPlaying()) return "The players swapped colours.";
    return `${who} swapped, so you now play ${capital(yourColour())}.`;
  }
  if (swapped !== before.swapped) {
    const opener = capital(afterSwap("black"));
    if (!isPlaying()) return `After ${move}, the player who opened is ${opener}.`;
    return `${who} played ${move}, so you now play ${capital(yourColour())}.`;
  }
  const points = captured.length <= 3 ? captured.join(", ") : count(captured.length, "stone");
  return `${who} played ${move}${captured.length ? `, and captured ${points}` : ""}.`;
}
