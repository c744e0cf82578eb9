// The bot's opinions, fetched in the background: the best moves, and the game's winning chances.

import { complain, refresh } from "./actions.js";
import { ask } from "./api.js";
import { gameHere, isGuessing, isOver, isStudying, picksOf, state } from "./state.js";
import { gameOf, line, positions } from "./tree.js";

const EFFORTS_MS = [200, 1000, 5000]; // A quick answer first, and better ones while you stay.
const SETTLE_MS = 80; // Positions that are only stepped through get no search.

export async function analyse(signal) {
  if (!isStudying() || isOver()) return;
  const game = gameHere();
  await new Promise((done) => setTimeout(done, SETTLE_MS));
  for (const milliseconds of EFFORTS_MS) {
    const analysis = await ask("analyse", { game, milliseconds }, signal);
    signal.throwIfAborted();
    state.analysis = analysis;
    state.preview &&= analysis.candidates.find(({ move }) => move === state.preview.move) ?? null;
    refresh();
    if (analysis.proven) return;
  }
}

/** Steps that place stones of one colour may come in any order. */
export function isSameTurn({ move, placed }, other) {
  if (!move || !other) return false;
  const [own, theirs] = [move, other].map(picksOf);
  const isAlike = (step, at) => own.includes(step) && placed[step] === placed[own[at]];
  return own.length === theirs.length && theirs.every(isAlike);
}

let reviewing = false;
const judged = new WeakSet(); // The last positions of the lines that need no more.

/**
 * Give every position of the line Black's `value`, the `best` move, and its `mistake` if it is one.
 * All get the same effort, and keep what it found, so that a verdict stays while you look at it.
 */
export async function review() {
  if (reviewing || state.thinking || !state.showChances || isGuessing()) return;
  const { tree } = state.game;
  const nodes = positions(line(tree));
  if (judged.has(nodes.at(-1))) return;
  reviewing = true;
  try {
    const values = nodes.map((node) => node.value ?? null);
    const found = await ask("review", { game: gameOf(tree, nodes), values });
    nodes.forEach((node, made) => {
      Object.assign(node, found.positions[made]);
      // When the value falls after the very move that the bot would make, the bot was wrong.
      node.mistake = isSameTurn(node, nodes[made - 1]?.best) ? undefined : found.mistakes[made];
    });
    if (nodes.every((node) => node.value !== undefined)) judged.add(nodes.at(-1));
  } catch (error) {
    return complain(error);
  } finally {
    reviewing = false;
  }
  refresh();
  review();
}
