// Choosing moves and weighing positions, as players/bot.py and web/levels.py do.

import { SWAP, turnName } from "./board.js";
import { Search, pick } from "./search.js";

const BRIEFLY = { visits: 8, seconds: 1 };

export class Bot {
  #idle = [];

  /** `style` is { variety, temperature, fairShare }. */
  constructor(searchCode, network, style) {
    Object.assign(this, { searchCode, network, style });
  }

  /** A turn at a level as `move`, which may be swap, and its `value` for the mover. */
  async choose(board, level, signal) {
    if (board.opensUnderSwap) return this.#fairOpening(board, level, signal);
    const overlooks = board.canSwap ? 0 : level.overlooks;
    const share = { ...level, overlooks, seconds: level.seconds / board.rules.longestTurn };
    const { move, value } = await this.#decide(board, share, signal);
    if (board.canSwap && value < 0) return { move: SWAP, value: -value };
    return { move: await this.#turnAlong(board, [move], share, signal), value };
  }

  /** The best turn as `move`, its `value` for the mover, and the visited steps, best first. */
  async analyse(board, budget, signal) {
    const found = await this.#analyseStep(board, budget, signal);
    const line = found.candidates.find(({ move }) => move === found.move)?.line ?? [found.move];
    return { ...found, move: await this.#turnAlong(board, line, BRIEFLY, signal) };
  }

  /** The turn with which a line of steps begins. Searches finish what it leaves open. */
  async #turnAlong(board, line, budget, signal) {
    const steps = [];
    do {
      steps.push(line[steps.length] ?? (await this.#decide(board, budget, signal)).move);
      board = board.afterStep(steps.at(-1));
    } while (board.isMidTurn);
    return turnName(steps);
  }

  #analyseStep(board, budget, signal) {
    return this.#search(board, budget, signal, (search) => {
      let [found, candidates] = [search.conclude(), search.candidates()];
      const win = shortWin(board, found);
      if (win) {
        const { visits = 1, prior = 0 } = candidates.find(({ move }) => move === win) ?? {};
        candidates = candidates.filter(({ move }) => move !== win);
        candidates.push({ move: win, visits, value: 1, prior, line: [win] });
        found = { ...found, move: win, value: 1, proof: 1 };
      }
      const isBest = ({ move }) => move === found.move;
      candidates.sort((a, b) => isBest(b) - isBest(a) || b.visits - a.visits || b.prior - a.prior);
      return { ...found, proven: found.proof !== 0, candidates };
    });
  }

  /** For each point, from 1 if a black stone should end there to -1 for a white one. */
  ownership({ rules, state, turn }) {
    const own = this.network.evaluate(rules.observe(state), rules.shape).ownership();
    const sign = turn === "black" ? 1 : -1;
    const points = Array.from(own, (share, point) => [rules.moveNames[point], sign * share]);
    return Object.fromEntries(points.filter(([name]) => name));
  }

  /** Several may be under way at once, each with a tree of its own. */
  async #search(board, budget, signal, read) {
    if (board.isOver) throw new Error("the game is over, so there is no move to choose");
    const search = this.#idle.pop() ?? (await Search.start(this.searchCode, this.network));
    try {
      await search.run(board, budget, signal);
      return read(search);
    } finally {
      this.#idle.push(search);
    }
  }

  #decide(board, level, signal) {
    const { variety, temperature } = this.style;
    return this.#search(board, level, signal, (search) => {
      const win = shortWin(board, search.conclude());
      if (win) return { move: win, value: 1 };
      const isOpening = board.played.length + board.tookSwap <= 2 * board.rules.size;
      const varies = !temperature && variety > 0 && search.visits > 1 && isOpening;
      const { move, value, weights } = search.conclude(varies ? variety : null);
      if (level.overlooks) return { move: search.names[firstSeen(weights, level)], value };
      if (!temperature && !varies) return { move, value };
      const most = Math.max(...weights);
      const drawn = draw(weights.map((weight) => (weight / most) ** (1 / (temperature || 1))));
      return { move: search.names[drawn] ?? move, value };
    });
  }

  /** Too good a first move would be taken over. Mirror images share a search. */
  async #fairOpening(board, level, signal) {
    const mirrors = shuffled(firstTurns(board));
    const deadline = performance.now() + 1000 * level.seconds;
    const share = Math.floor((4 * level.visits) / Math.max(mirrors.length, 4));
    const visits = level.visits && Math.max(1, share);
    const tried = [];
    for (const moves of mirrors) {
      const seconds = (deadline - performance.now()) / 1000 / (mirrors.length - tried.length + 1);
      const { value } = await this.#decide(board.after(moves[0]), { visits, seconds }, signal);
      tried.push({ moves, bias: Math.abs(value) });
      if (performance.now() > deadline) break;
    }
    const fairest = Math.min(...tried.map(({ bias }) => bias));
    const gaps = tried.flatMap(({ moves, bias }) => moves.map((move) => [move, bias - fairest]));
    const average = gaps.reduce((sum, [, gap]) => sum + gap, 0) / gaps.length;
    const [move] = pick(gaps.filter(([, gap]) => gap <= this.style.fairShare * average));
    return { move, value: 0 };
  }
}

/** In sets of mirror images. Turns of several steps are too many to list, so these are a sample. */
function firstTurns(board) {
  const { longestTurn, moveNames } = board.rules;
  if (longestTurn === 1) return board.distinctSteps();
  const sample = new Set(moveNames.filter(Boolean).map(() => randomTurn(board)));
  return [...sample].map((turn) => [turn]);
}

function randomTurn(board) {
  const steps = [];
  do {
    steps.push(pick(board.legalSteps()));
    board = board.afterStep(steps.at(-1));
  } while (board.isMidTurn);
  return turnName(steps);
}

/** The index of the heaviest move that a level does not overlook. */
function firstSeen(weights, { overlooks, horizon }) {
  const ranked = [...weights.keys()].sort((a, b) => weights[b] - weights[a]);
  const best = ranked.slice(0, horizon).filter((move) => weights[move] > 0);
  return best[Math.floor(Math.log(1 - Math.random()) / Math.log(overlooks)) % best.length];
}

const shortWin = ({ rules, state }, found) => rules.moveNames[rules.shortWin(state, found)];

/** An index, in proportion to its weight; -1 if none has any. */
function draw(weights) {
  let left = Math.random() * weights.reduce((total, weight) => total + weight);
  return weights.findIndex((weight) => (left -= weight) < 0);
}

const shuffled = (items) =>
  items
    .map((item) => [Math.random(), item])
    .sort(([a], [b]) => a - b)
    .map(([, item]) => item);
