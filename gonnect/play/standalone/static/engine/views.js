// Boards as the page needs them, like web/views.py.

function setupOf(start) {
  const stones = start.stones();
  const held = (colour) => Object.keys(stones).filter((point) => stones[point] === colour);
  return { black: held("black"), white: held("white"), turn: start.turn };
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

/** What the move from one board to the next did. The first position has no board before it. */
export function step(before, board) {
  const [were, stones] = [before?.stones() ?? {}, board.stones()];
  const isNew = ([point, colour]) => were[point] !== colour;
  return {
    ...(before && { move: board.moves.at(-1), colour: before.turn }),
    placed: Object.fromEntries(Object.entries(stones).filter(isNew)),
    captured: Object.keys(were).filter((point) => !stones[point]),
    turn: board.turn,
    can_swap: board.canSwap,
    swapped: board.swapped,
    ...(board.isOver && {
      ending: board.rules.ending(board.state),
      winner: board.winner,
      chain: board.winningChain(),
    }),
  };
}

/** The board, and the one after each of these moves. */
export function through(board, moves) {
  const boards = [board];
  for (const move of moves) boards.push(boards.at(-1).after(move));
  return boards;
}
