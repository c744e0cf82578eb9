// What trial.py asks of an engine. It runs in a bare V8, which lacks some of a browser's objects.

import { Player } from "./engine/player.js";

globalThis.performance ??= { now: Date.now };
globalThis.MessageChannel ??= class {
  port1 = { close() {} };
  port2 = { postMessage: () => this.port1.onmessage() };
};

/** For each game, the answers about the position after each run of its steps. */
export async function answers(contents, games) {
  const player = await Player.start(contents);
  const positions = games.flatMap(({ size, runs }) => {
    let board = player.board({ size });
    return runs.map((steps) => {
      board = steps.reduce((at, step) => at.afterStep(step), board);
      const { rules, state } = board;
      const legal = [...rules.legal(state)].sort((a, b) => a - b);
      return { state: [...state], legal, planes: board.isOver ? [] : [...rules.observe(state)] };
    });
  });
  const plain = { ...contents, modules: { ...contents.modules, fusedLayers: "" } };
  const networks = [player, await Player.start(plain)].map((each) => {
    const { rules, state } = each.board();
    const { logits, value } = each.bot.network.evaluate(rules.observe(state), rules.shape);
    return [...logits, value];
  });
  const { move } = await player.choose({ swap: false, visits: 3 });
  return JSON.stringify({ positions, networks, move });
}
