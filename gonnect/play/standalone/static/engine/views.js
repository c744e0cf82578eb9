// Boards as the page needs them, like web/views.py.

function setupOf(start) {
  const stones = start.stones();
  const held = (colour) => Object.keys(stones).filter((point) => stones[point] === colour);
  const grey = start.rules.hasGrey && { grey: held("grey") };
  const order = start.origin.order.map((point) => start.rules.moveNames[point]);
  const rest = { ...grey, ...(order.length && { order }) };
  return { black: held("black"), white: held("white"), ...rest, turn: start.turn };
}

/** The game as a request gives it, its board's geometry, and a step for each of its positions. */
export function wholeGame(boards) {
  const [{ rules, swap }, { moves }] = [boards[0], boards.at(-1)];
  return {
    game: { game: rules.name, size: rules.size, swap, setup: setupOf(boards[0]), moves },
    geometry: rules.geometry,
    steps: boards.map((board, made) => step(boards[made - 1], board)),
  };
}

/** A record's tree in the form of docs/records.md, with a step for the root and each move. */
export function flatTree(root, start) {
  const boards = [];
  const nodes = root.rows().map(([parent, { move, colour, properties, problem }]) => {
    const before = boards[parent];
    boards.push(move ? before.after(move) : (before ?? start));
    const isPosition = move || !before;
    return {
      parent,
      move,
      colour,
      properties,
      problem,
      ...(isPosition && { step: step(before, boards.at(-1)) }),
    };
  });
  return {
    game: start.rules.name,
    size: start.rules.size,
    swap: start.swap,
    start: setupOf(start),
    nodes,
  };
}

/** What the turn from one board to the next did. The first position has no board before it. */
export const step = (before, board) => ({
  ...(before && { move: board.moves.at(-1), colour: before.turn }),
  ...changes(before?.beforeTurn, board),
});

/** After one more pick of a turn: its `step` if that finishes it, or else what is `begun`. */
export function picked(before, pick) {
  const board = before.afterStep(pick);
  if (!board.isMidTurn) return { step: step(before, board) };
  const turn = { picks: board.begun, legal: board.legalSteps() };
  return { begun: { ...changes(board.beforeTurn, board), ...turn } };
}

function changes(before, board) {
  const { rules } = board;
  const [were, stones] = [before?.stones() ?? {}, board.stones()];
  const isNew = ([point, colour]) => were[point] !== colour;
  const [linked, unlinked] = [linksLacking(board, before), linksLacking(before, board)];
  const score = { black: board.score("black"), white: board.score("white") };
  const found = {
    placed: Object.fromEntries(Object.entries(stones).filter(isNew)),
    captured: Object.keys(were).filter((point) => !stones[point]),
    turn: board.turn,
    can_swap: board.canSwap,
    swapped: board.swapped,
    ...(linked.length && { linked }),
    ...(unlinked.length && { unlinked }),
    ...((score.black.length || score.white.length) && { score }),
  };
  if (board.isOver) {
    const ending = rules.ending(board.state);
    return { ...found, ending, winner: board.winner, chain: board.winningChain() };
  }
  const hasChoices = rules.extraMoves.length || rules.longestTurn > 1;
  return hasChoices ? { ...found, ...choices(board, stones) } : found;
}

/** Those of one board that the other lacks. */
function linksLacking(board, other) {
  const linksOf = (each) => each?.links().map((ends) => ends.sort()) ?? [];
  const known = new Set(linksOf(other).map(String));
  return linksOf(board)
    .filter((ends) => !known.has(String(ends)))
    .sort();
}

/** The `extras` that are legal, and the colour that an empty point would get, if any. */
function choices(board, stones) {
  const { moveNames, pointCount, extraMoves } = board.rules;
  const legal = new Set(board.legalSteps());
  const point = moveNames.find((name, at) => at < pointCount && legal.has(name) && !stones[name]);
  return {
    extras: extraMoves.filter((move) => legal.has(move)),
    hand: point ? board.afterStep(point).colourAt(point) : null,
  };
}
