// What the player can do in a game. Each action changes the state, and the page is drawn from it.

import { ask } from "./api.js";
import { gameResult } from "./record.js";
import * as is from "./state.js";
import { shown, state } from "./state.js";
import * as trees from "./tree.js";
import { capital, level, recordedNames } from "./view/words.js";

const LONG_RUN = 3;
const LEAST_REPLY_MS = 350; // An instant answer would hide what your own move did.

let listener = () => {};
let work = new AbortController();

/** `changed(signal)` is called for each new position, with a signal that ends when it is left. */
export const onChange = (changed) => (listener = changed);
export const refresh = () => listener(null);

export function tell(text, extra) {
  state.notice = { text: capital(text).replace(/(?<![.?!…])$/, "."), ...extra };
  refresh();
}

export function complain(error) {
  if (error.name !== "AbortError") tell(error.message, { problem: true });
}

/** The position on show has changed, so all work on the last one stops. */
export function arrive(begun = null) {
  work.abort();
  work = new AbortController();
  const followsHint = begun?.picks.every((pick, at) => pick === is.picksOf(state.hint?.move)[at]);
  const cleared = { notice: null, aimed: null, analysis: null, preview: null };
  Object.assign(state, cleared, { begun, hint: followsHint ? state.hint : null, thinking: false });
  if (!state.game.draft && is.isBotsTurn() && shown().next === null) botMoves();
  listener(work.signal);
}

/** Ask about the position on show. The request is dropped if that changes first. */
export async function askHere(route, message) {
  const { signal } = work;
  const answer = await ask(route, { game: is.gameHere(), ...message }, signal);
  signal.throwIfAborted();
  return answer;
}

/**
 * The real game is the line that is being played, until it is decided. A move that is added to a
 * record, or in Study to a game that has been played, is a trial: its players did not make it.
 */
export function advance(fields) {
  const { game } = state;
  const { tree, you, isPlayed } = game;
  const { isRecorded } = trees.root(tree);
  const isLive = game.mode === "play" && !isRecorded && !(isPlayed && gameResult(game));
  if (isLive && you && (!isPlayed || is.isBotsTurn())) game.names = recordedNames(you, level());
  trees.extend(tree, fields, isRecorded || isPlayed);
  if (isLive) {
    trees.conclude(tree, isPlayed ? undefined : trees.path(tree));
    game.isPlayed = true;
    if (is.isOver() && you && game.choices && !game.isCounted) countResult();
  }
  arrive();
}

const runName = () => `${state.config.game} ${level().key}`;

function countResult() {
  const before = state.run?.of === runName() ? state.run.wins : 0;
  state.run = { of: runName(), wins: is.here().winner === is.yourColour() ? before + 1 : 0 };
  state.game.isCounted = true;
}

/** The level that a run of wins has earned, at the end of a game. */
export function earnedLevel() {
  const { run, config, game } = state;
  const isEarned = game.isCounted && is.isOver() && run.of === runName() && run.wins >= LONG_RUN;
  return isEarned && level().key !== "given" && config.levels[config.levels.indexOf(level()) + 1];
}

export async function botMoves() {
  const { signal } = work;
  Object.assign(state, { thinking: true, notice: null });
  refresh();
  try {
    const pause = new Promise((done) => setTimeout(done, LEAST_REPLY_MS));
    const [{ step }] = await Promise.all([askHere("reply", { level: level().key }), pause]);
    if (!signal.aborted) advance(step);
  } catch (error) {
    if (signal.aborted) return;
    state.thinking = false;
    complain(error);
  }
}

/** A point, an extra move or swap. In some games a turn takes several; `take` gets the whole. */
export async function play(pick, take = playOn) {
  if (state.thinking) return;
  if (is.problem()) return tell("No move can be added to a line that cannot be played. Step back");
  if (is.isOver()) return tell("The game is over. Step back to try another move");
  if (is.isBotsTurn()) return tell("This turn is the bot’s. Choose Study to move for both sides");
  const { step, begun, illegal, isOvertaken } = await askHere("play", { pick }).catch((error) => {
    if (error.name === "AbortError" && state.begun) return { isOvertaken: true };
    throw error;
  });
  if (isOvertaken) return play(pick, take); // It came before the pick ahead of it was answered.
  state.aimed = null;
  if (illegal) return tell(illegal, { problem: true, point: pick });
  if (begun) return arrive(begun);
  return take(step);
}

function playOn(step) {
  advance(step);
  if (is.isBotsTurn() && !state.thinking) botMoves();
}

/** Take back the picks of a turn that is under way. */
export const cancel = () => arrive();

export function aim(point) {
  state.aimed = point;
  tell(`Tap again to play ${point}`);
}

export async function hint() {
  tell("Looking for a good move…");
  const { step } = await askHere("hint");
  Object.assign(state, { hint: step, notice: null });
  refresh();
}

export const resign = () => advance({ resigned: is.yourColour(), closes: true, isImplied: true });

/** Makes an action of a change to the tree. */
const changing =
  (change) =>
  (...values) => {
    change(state.game.tree, ...values);
    arrive();
  };

export const promote = changing((tree) => trees.promote(tree));
export const rejoin = changing(trees.rejoin);

export const undo = changing((tree) => {
  const { id } = is.undoTarget();
  while (tree.at !== id) trees.retract(tree);
});

export function show(id) {
  if (id !== state.game.tree.at) changing(trees.visit)(id);
}

/** Show the position after this many moves of the line, or else the line's end. */
export function seek(moves) {
  const nodes = trees.line(state.game.tree);
  show((trees.positions(nodes)[Math.max(moves, 0)] ?? nodes.at(-1)).id);
}

export function stepBack() {
  const nodes = trees.path(state.game.tree);
  show((nodes.at(shown().isImplied ? -3 : -2) ?? nodes[0]).id);
}

/** At the end of a line, that is the move which was last taken back there. */
export const following = () => shown().next ?? shown().children.at(-1);
export const stepForward = () => show(following());

export function setLevel(key) {
  state.choices.level = state.game.level = key;
  arrive(state.begun);
}
