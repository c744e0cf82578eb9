// A game on one size of board, through its kernels. games/contract.py says what each does.

export const COLOURS = [null, "black", "white"];
export const STONES = [...COLOURS, "grey"];
export const LONGEST_PATH = 1 << 15; // A move is an int16, and no path is longer.

export class Rules {
  #kernels;
  #state;
  #moves;
  #stones;
  #chain;
  #planes;
  #path;
  #numbers;
  #blank;

  /** `facts` are those of contents.py: the game's, and this board's. */
  constructor(kernels, facts) {
    Object.assign(this, facts);
    this.pointCount = facts.shape[0] * facts.shape[1];
    this.moveCount = facts.moveNames.length;
    this.numbers = new Map(facts.moveNames.map((name, move) => [name?.toUpperCase(), move]));
    const { lag, differences } = facts.blank;
    this.#blank = Int16Array.from(differences);
    this.stateLength = differences.length;
    for (let at = lag; at < this.stateLength; at++) this.#blank[at] += this.#blank[at - lag];
    this.#kernels = kernels;
    this.#state = kernels.reserve(Int16Array, this.stateLength);
    this.#numbers = kernels.reserve(Int16Array, 8 * this.pointCount);
    this.#moves = kernels.reserve(Int16Array, 2 + this.moveCount);
    this.#path = kernels.reserve(Int16Array, LONGEST_PATH);
    this.#stones = kernels.reserve(Int8Array, this.pointCount);
    this.#chain = kernels.reserve(Uint8Array, this.pointCount);
    this.#planes = kernels.reserve(Uint8Array, facts.planeCount * this.pointCount);
  }

  /** The state that holds these colours, or null if no game could. `order` has all points or none. */
  start(stones, turn, order = []) {
    const alone = (point) => stones.map((colour, at) => (at === point ? colour : 0));
    let state = this.#blank;
    for (const some of order.length ? order.map(alone) : [stones]) {
      this.#stones.items.set(some);
      const setup = [this.size, this.#stones, this.pointCount, turn, this.moveCap];
      if (!this.#call("start", state, ...setup)) return null;
      state = this.#state.items.slice();
    }
    return state;
  }

  /** The state after these moves, which must be legal. */
  after(state, moves) {
    this.#state.items.set(state);
    for (const move of moves) this.#kernels.call("play", this.#state, this.stateLength, move);
    return this.#state.items.slice();
  }

  legal(state) {
    const count = this.#call("legal", state, this.#moves, this.moveCount);
    return this.#moves.items.slice(0, count);
  }

  mover(state) {
    return this.#call("mover", state);
  }

  result(state) {
    return this.#call("result", state);
  }

  ending(state) {
    return this.endings[this.#call("ending", state)];
  }

  /** A move that is sure to win; -2 if nobody can win; or -1. */
  forcedWin(state) {
    return this.#call("forced_win", state);
  }

  /** The move of players/tactics.py after a search that found this, or -1. */
  shortWin(state, { visits, proof, proofLength }) {
    return this.#call("shortWin", state, this.moveCount, visits, proof, proofLength);
  }

  /** A search's leaf: its `mover`, and its `legal` moves and `planes`, or else its `value`. */
  follow(root, path) {
    this.#path.items.set(path);
    const [moves, planes] = [this.#moves, this.#planes];
    const room = [moves, this.moveCount, planes, this.planeCount, this.pointCount];
    const value = this.#call("follow", root, this.#path, path.length, ...room);
    const [mover, count] = moves.items;
    return { mover, legal: moves.items.subarray(2, 2 + count), planes: planes.items, value };
  }

  isMidTurn(state) {
    return this.#call("is_mid_turn", state) !== 0;
  }

  isReversed(state) {
    return this.#call("is_reversed", state) !== 0;
  }

  score(state, colour) {
    const count = this.#call("score", state, colour, this.#numbers, this.pointCount);
    return [...this.#numbers.items.subarray(0, count)];
  }

  /** The two points of each. */
  links(state) {
    const length = this.#call("links", state, this.#numbers, this.#numbers.length);
    return Array.from({ length }, (_, at) => [...this.#numbers.items.subarray(2 * at, 2 * at + 2)]);
  }

  /** The bot's planes, as (planes, points). They are good until the next call. */
  observe(state) {
    this.#call("observe", state, this.#planes, this.planeCount, this.pointCount);
    return this.#planes.items;
  }

  survey(state) {
    for (const array of [this.#stones, this.#chain]) array.items.fill(0);
    this.#call("survey", state, this.#stones, this.#chain, this.pointCount);
    return { stones: this.#stones.items.slice(), chain: this.#chain.items.slice() };
  }

  #call(name, state, ...values) {
    this.#state.items.set(state);
    return this.#kernels.call(name, this.#state, this.stateLength, ...values);
  }
}
