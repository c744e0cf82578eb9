// What the page says about the game.

import * as is from "../state.js";
import { afterSwap, here, isPlaying, other, shown, state, yourColour } from "../state.js";
import { stones } from "../tree.js";

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const count = (number, noun) =>
  `${number.toLocaleString("en-GB")} ${noun}${number === 1 ? "" : "s"}`;

export const summary = (...facts) => facts.filter(Boolean).join(" · ");
export const pairing = (black, white) => (black || white) && `${black || "?"} – ${white || "?"}`;

export const sizeOptions = ({ sizes, size_names: names }) =>
  sizes.map((size) => new Option(capital(names[size]).replace("x", " × "), size));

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

/** What a side is called at a position. */
export function sideName(colour, position = here()) {
  if (!is.isUnsettled(position)) return capital(colour);
  return colour === "black" ? "First player" : "Second player";
}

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
  if (!isPlaying()) return `${sideName(here().turn)} to move`;
  return is.isBotsTurn() ? "The bot’s move" : "Your move";
}

export function detail() {
  if (state.notice) return state.notice.text;
  if (state.game.draft) return "Choose a point to put a stone there, and again to take it off.";
  const [node, { resigned, result }, problem] = [here(), shown(), is.problem()];
  if (problem) return `This line cannot be played on: ${problem}. It is kept as it is written.`;
  if (resigned) return `${capital(resigned)} resigned.`;
  if (state.hint) return `Hint: ${is.hinted().map(hintedPick).join(", then ")}.`;
  if (state.begun) return `So far: ${state.begun.picks.join(", ")}. ${nextPick()}`;
  if (is.isGuessing()) return `${state.game.quiz.played} was played here. Find a better move.`;
  if (node.ending) return `${lastMove()} ${ending(node)}`.trim();
  if (result) return `${lastMove()} The record’s result is ${result}.`.trim();
  const swap = node.can_swap && !is.isBotsTurn() && "Answer it, or swap to take that move over.";
  const bid = is.isUnsettled() && "Nobody has a colour yet: whoever passes first takes Black.";
  return [lastMove(), swap, bid].filter(Boolean).join(" ");
}

/** What holds for the whole game. */
export function notes() {
  const { about, caveats } = state.config;
  const isList = Object.values(here().score ?? {}).some((numbers) => numbers.length > 1);
  return [
    about.goal,
    isList && "A score lists each group’s worth, best first. The first difference decides.",
    caveats[state.game.tree.start.size],
  ].filter(Boolean);
}

/** A stone's colour goes without saying, unless the game has grey ones. */
function hintedPick(pick) {
  const colour = state.config.has_grey && state.hint.placed[pick];
  return colour ? `${pick} (${colour})` : capital(pick);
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
  const { move, colour, swapped } = here();
  const captured = is.captures(here());
  const before = is.played().at(-2);
  if (!before) return "";
  const yours = isPlaying() && colour === afterSwap(state.game.you, before);
  const who = isPlaying() ? (yours ? "You" : "The bot") : sideName(colour, before);
  if (move === "swap") {
    if (!isPlaying()) return "The players swapped colours.";
    return `${who} swapped, so you now play ${capital(yourColour())}.`;
  }
  if (is.isUnsettled(before) && !is.isUnsettled()) {
    const rest = !isPlaying() ? "The other player is" : yours ? "The bot is" : "You are";
    return `${who} passed, and so took Black. ${rest} White.`;
  }
  if (swapped !== before.swapped) {
    return `After ${move}, the player who opened is ${capital(afterSwap("black"))}.`;
  }
  const points = captured.length <= 3 ? captured.join(", ") : count(captured.length, "stone");
  return `${who} played ${move}${captured.length ? `, and captured ${points}` : ""}.`;
}
