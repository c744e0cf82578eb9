// The bot's opinions, fetched in the background: the best moves, and the game's winning chances.

import { complain, refresh } from "./actions.js";
import { ask } from "./api.js";
import { here, isOver, isStudying, state } from "./state.js";
import { gameOf, line } from "./tree.js";

const EFFORTS_MS = [200, 1000, 5000]; // A quick answer first, and better ones while you stay.
const SETTLE_MS = 80; // Positions that are only stepped through get no search.

export async function analyse(signal) {
  if (!isStudying() || isOver()) return;
  const node = here();
  const game = gameOf(state.game.tree);
  await new Promise((done) => setTimeout(done, SETTLE_MS));
  for (const milliseconds of EFFORTS_MS) {
    const analysis = await ask("analyse", { game, milliseconds }, signal);
    signal.throwIfAborted();
    state.analysis = analysis;
    state.preview &&= analysis.candidates.find(({ move }) => move === state.preview.move) ?? null;
    if (analysis.visits >= (node.visits ?? 0)) {
      Object.assign(node, { value: analysis.value, best: analysis.best, visits: analysis.visits });
    }
    refresh();
    review();
    if (analysis.proven) return;
  }
}

let reviewing = false;
let reviewed = "";

/** Give every node of the line Black's `value`, the `best` move, and its `mistake` if it is one. */
export async function review() {
  if (reviewing || !state.showChances) return;
  const { tree } = state.game;
  const nodes = line(tree);
  const sent = { game: gameOf(tree, nodes), values: nodes.map((node) => node.value ?? null) };
  if (JSON.stringify(sent) === reviewed && !sent.values.includes(null)) return;
  reviewing = true;
  try {
    const { positions, mistakes } = await ask("review", sent);
    nodes.forEach((node, made) => {
      if (node.value === undefined) Object.assign(node, positions[made]);
      sent.values[made] ??= positions[made]?.value ?? null;
      // When the value falls after the very move that the bot would make, the bot was wrong.
      node.mistake = node.move === nodes[made - 1]?.best ? undefined : mistakes[made];
    });
    reviewed = JSON.stringify(sent);
  } catch (error) {
    return complain(error);
  } finally {
    reviewing = false;
  }
  refresh();
  review();
}
