// What the bot thinks of a position and of a whole game, like web/study.py.

import { SWAP } from "./board.js";

const signOf = (colour) => ({ black: 1, white: -1 })[colour] ?? 0;
const NOBODY_WINS = -2;
const isDead = ({ rules, state }) => rules.forcedWin(state) === NOBODY_WINS;
const chancesOf = (value) => (value + 1) / 2;

export async function analyse(bot, board, budget, signal) {
  const analysis = await bot.analyse(board, budget, signal);
  const candidates = analysis.candidates.map(({ move, visits, value, line }) => {
    return { move, visits, value, line, colours: coloursAlong(board, line) };
  });
  if (board.canSwap && analysis.value < 0) {
    candidates.unshift({ move: SWAP, visits: 0, value: -analysis.value, line: [], colours: [] });
  }
  const { visits, proven } = analysis;
  return {
    ...verdict(board, analysis),
    visits,
    proven,
    candidates,
    ownership: bot.ownership(board),
  };
}

/** Of the stone on each step's point when its turn is over, or else of its mover. */
function coloursAlong(board, line) {
  const colours = [];
  line.forEach((step, index) => {
    const mover = board.turn;
    board = board.afterStep(step);
    if (board.isMidTurn && index + 1 < line.length) return;
    const turn = line.slice(colours.length, index + 1);
    colours.push(...turn.map((each) => board.colourAt(each) ?? mover));
  });
  return colours;
}

/** Black's value in the first few positions that lack one, and all mistakes known so far. */
export async function review(bot, boards, values, { level, positions: most, verdicts }, signal) {
  const positions = {};
  for (const made of [...boards.keys()].filter((at) => values[at] === null).slice(0, most)) {
    const board = boards[made];
    positions[made] = board.isOver
      ? { value: signOf(board.winner), best: null }
      : verdict(board, await bot.analyse(board, level, signal));
    values[made] = positions[made].value;
  }
  return { positions, mistakes: mistakes(boards, values, verdicts) };
}

/** Too good a first move is taken over, so under the swap rule the empty board is even. */
const verdict = (board, { move, value }) =>
  board.opensUnderSwap
    ? { value: 0, best: null }
    : { value: isDead(board) ? 0 : value * signOf(board.turn), best: move };

/** As `find_mistakes` in evaluation/analysis/review.py. `verdicts` has the worst first. */
function mistakes(boards, values, verdicts) {
  const found = {};
  for (let number = 1; number < boards.length; number++) {
    const [board, before, after] = [boards[number - 1], values[number - 1], values[number]];
    if (before === null || after === null || board.opensUnderSwap) continue;
    const sign = signOf(board.turn);
    const swaps = boards[number].swapped !== board.swapped;
    const loss = chancesOf(sign * before) - chancesOf((swaps ? -sign : sign) * after);
    const verdict = Object.keys(verdicts).find((name) => loss >= verdicts[name]);
    if (verdict) found[number] = { number, loss, verdict };
  }
  return found;
}
