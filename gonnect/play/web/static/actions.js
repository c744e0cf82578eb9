// What the player can do. Each action changes the state, and the page is drawn again from it.

import { ask } from "./api.js";
import * as is from "./state.js";
import { here, state } from "./state.js";
import * as trees from "./tree.js";
import { capital, level } from "./view/words.js";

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
export function arrive() {
  work.abort();
  work = new AbortController();
  const cleared = { notice: null, hint: null, aimed: null, analysis: null, preview: null };
  Object.assign(state, cleared, { thinking: false });
  if (!state.draft && is.isBotsTurn() && here().next === null) botMoves();
  listener(work.signal);
}

/** Ask about the position on show. The request is dropped if that changes first. */
async function askHere(route, message) {
  const { signal } = work;
  const answer = await ask(route, { game: trees.gameOf(state.game.tree), ...message }, signal);
  signal.throwIfAborted();
  return answer;
}

function advance(step) {
  trees.extend(state.game.tree, step);
  arrive();
}

export async function botMoves() {
  const { signal } = work;
  Object.assign(state, { thinking: true, notice: null });
  refresh();
  try {
    const pause = new Promise((done) => setTimeout(done, LEAST_REPLY_MS));
    const [{ step }] = await Promise.all([askHere("reply", { level: level().key }), pause]);
    if (signal.aborted) return;
    advance(step);
  } catch (error) {
    if (signal.aborted) return;
    state.thinking = false;
    complain(error);
  }
}

export async function play(move) {
  if (state.thinking) return;
  if (is.isOver()) return tell("The game is over. Step back to try another move");
  if (is.isBotsTurn()) return tell("This turn is the bot’s. Choose Study to move for both sides");
  const { step, illegal } = await askHere("play", { move });
  state.aimed = null;
  if (illegal) return tell(illegal, { problem: true, point: move });
  advance(step);
  if (is.isBotsTurn() && !state.thinking) botMoves();
}

export function aim(point) {
  state.aimed = point;
  tell(`Tap again to play ${point}`);
}

export async function hint() {
  tell("Looking for a good move…");
  state.hint = (await askHere("hint")).step.move;
  tell(`Hint: ${state.hint}`);
}

export function undo() {
  if (here().resigned) delete here().resigned;
  else for (let left = is.movesToUndo(); left > 0; left--) trees.retract(state.game.tree);
  arrive();
}

export function resign() {
  here().resigned = is.yourColour();
  arrive();
}

export function show(id) {
  if (id === state.game.tree.at) return;
  trees.visit(state.game.tree, id);
  arrive();
}

/** Show the position after this many moves of the line, or the nearest that it has. */
export function seek(moves) {
  const nodes = trees.line(state.game.tree);
  show(nodes[Math.max(0, Math.min(moves, nodes.length - 1))].id);
}

export const stepBy = (moves) => seek(trees.path(state.game.tree).length - 1 + moves);

export function setMode(mode) {
  const { game } = state;
  state.draft = mode === "setup" ? { stones: trees.stones(game.tree), turn: here().turn } : null;
  if (!state.draft && mode !== game.mode) {
    game.mode = mode;
    if (!game.seated) game.you = mode === "play" ? is.afterSwap(here().turn) : null;
  }
  arrive();
}

export function setLevel(key) {
  state.choices.level = state.game.level = key;
  arrive();
}

export function replaceGame(game) {
  const hasContent = ({ tree }) => tree.made > 1 || Object.keys(trees.stones(tree)).length > 0;
  if (state.game && hasContent(state.game)) state.previous = state.game;
  const unseated = { mode: "study", you: null, seated: false, level: state.choices.level };
  Object.assign(state, { game: { ...unseated, ...game }, draft: null });
  arrive();
}

export function restorePrevious() {
  Object.assign(state, { game: state.previous, previous: state.game, draft: null });
  arrive();
}

export async function newGame(choices) {
  const { size, swap, colour } = choices;
  const tree = trees.plant(await ask("replay", { game: { size, swap } }));
  const you = { both: null, either: Math.random() < 0.5 ? "black" : "white" };
  state.choices = choices;
  replaceGame({ tree, mode: "play", seated: true, you: colour in you ? you[colour] : colour });
}

export function editDraft(change) {
  change(state.draft);
  arrive();
}

export const placeInDraft = (point, colour) =>
  editDraft(({ stones }) => {
    if (colour && stones[point] !== colour) stones[point] = colour;
    else delete stones[point];
  });

export async function finishDraft() {
  const { stones, turn } = state.draft;
  const held = (colour) => Object.keys(stones).filter((point) => stones[point] === colour);
  const setup = { black: held("black"), white: held("white"), turn };
  const answer = await ask("replay", { game: { size: state.game.tree.start.size, setup } });
  replaceGame({ tree: trees.plant(answer) });
}
