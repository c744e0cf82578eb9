// A position with named moves and swap, like games/board.py. A move gives a new board.

import { COLOURS, STONES } from "./rules.js";

export const SWAP = "swap";
export const END = "end"; // The extra move that cuts a turn short. It goes without saying.

export class IllegalMove extends Error {}

export const turnName = (steps) => steps.filter((step) => step !== END).join(",") || END;

/** People also put a space, a semicolon or another sign between the steps. */
export function stepsIn(rules, turn) {
  return (rules.longestTurn > 1 && turn.slice(0, 200).match(/[^\s,;:/+>&-]+/g)) || [turn];
}

/** A move here is a whole turn. In some games it has several steps, as in "A3,C2". */
export class Board {
  /** `setup` is { black, white, grey, order, turn }, each optional; null is the opening. */
  static from(rules, setup, swap) {
    const stones = setup ? new Int8Array(rules.pointCount) : Int8Array.from(rules.openingStones);
    if (setup?.grey?.length && !rules.hasGrey) throw new Error(`${rules.name} has no grey stones`);
    for (const colour of STONES.slice(1)) {
      for (const name of setup?.[colour] ?? [])
        stones[numberOf(rules, name)] = STONES.indexOf(colour);
    }
    const points = new Set([
      ...(setup?.order ?? []).map((name) => numberOf(rules, name)),
      ...stones.keys(),
    ]);
    const order = [...points].filter((point) => rules.setsUpInOrder && stones[point]);
    const origin = { stones, order, turn: COLOURS.indexOf(setup?.turn ?? "black") };
    if (origin.turn < 1) throw new RangeError(`the turn is "black" or "white", not ${setup.turn}`);
    const state = rules.start(stones, origin.turn, order);
    if (!state) throw new Error(`those stones cannot stand together: ${rules.whyNoSetup}`);
    // `turns` are the finished ones by name, `begun` the steps since, and `played` every step.
    const history = { turns: [], begun: [], played: [], tookSwap: false, turnStart: null };
    return new Board({ rules, origin, swap: swap && rules.hasSwap, state, ...history });
  }

  constructor(fields) {
    Object.assign(this, fields);
  }

  /** Whether it began otherwise than a game does. */
  get isSetUp() {
    const { stones, turn } = this.origin;
    const isUsual = stones.every((colour, point) => colour === this.rules.openingStones[point]);
    return !isUsual || COLOURS[turn] !== "black";
  }

  /** Whether the opener now plays White: by swap, or by the game's own rules. */
  get swapped() {
    return this.tookSwap || this.#isReversed;
  }

  get turn() {
    return this.#colourOf(this.rules.mover(this.state));
  }

  get isOver() {
    return this.rules.result(this.state) !== 0;
  }

  get winner() {
    return this.#colourOf(this.rules.result(this.state));
  }

  get isMidTurn() {
    return this.begun.length > 0;
  }

  /** The board without the steps of a turn that is under way. */
  get beforeTurn() {
    return this.turnStart ?? this;
  }

  get canSwap() {
    return this.swap && this.turns.length === 1 && !this.isMidTurn && !this.tookSwap;
  }

  get opensUnderSwap() {
    return this.swap && !this.played.length;
  }

  /** The finished turns so far, swap included. */
  get moves() {
    return this.tookSwap ? [this.turns[0], SWAP, ...this.turns.slice(1)] : this.turns;
  }

  /** All but swap. */
  legalSteps() {
    return inOrder(Array.from(this.rules.legal(this.state), (move) => this.rules.moveNames[move]));
  }

  /** The colour on each point that holds a stone. */
  stones() {
    const { stones } = this.rules.survey(this.state);
    const held = this.#points(stones);
    return Object.fromEntries(
      held.map((name) => [name, STONES[stones[numberOf(this.rules, name)]]]),
    );
  }

  /** Null for an empty point, or an extra move. */
  colourAt(name) {
    return STONES[this.rules.survey(this.state).stones[numberOf(this.rules, name)]] ?? null;
  }

  links() {
    return this.rules.links(this.state).map((ends) => ends.map((at) => this.rules.moveNames[at]));
  }

  score(colour) {
    return this.rules.score(this.state, COLOURS.indexOf(colour));
  }

  winningChain() {
    return this.#points(this.rules.survey(this.state).chain);
  }

  /** After a whole turn, or the rest of one. Throws `IllegalMove` if it breaks a rule. */
  after(name) {
    const refusal = (why) => new IllegalMove(`${name.slice(0, 40)} is illegal: ${why}`);
    const [first, ...rest] = stepsIn(this.rules, name);
    let board = this.afterStep(first);
    for (const step of rest) {
      if (!board.isMidTurn) throw refusal(`the turn is over before ${step.slice(0, 20)}`);
      board = board.afterStep(step);
    }
    if (board.isMidTurn && board.legalSteps().includes(END)) board = board.afterStep(END);
    if (board.isMidTurn) throw refusal("it is not a whole turn");
    return board;
  }

  afterStep(name) {
    const { rules } = this;
    const refusal = (why) => new IllegalMove(`${name.slice(0, 20)} is illegal: ${why}`);
    if (this.isOver) throw refusal("the game is over");
    if (name.toLowerCase() === SWAP) {
      if (this.canSwap) return new Board({ ...this, tookSwap: true });
      if (!rules.hasSwap) throw refusal(`${rules.name} has no swap rule`);
      throw refusal(this.swap ? "it may only be the second move" : "the swap rule is off");
    }
    const move = numberOf(rules, name);
    if (!rules.legal(this.state).includes(move)) throw refusal(this.#whyIllegal(move));
    const state = rules.after(this.state, [move]);
    const begun = [...this.begun, rules.moveNames[move]];
    const turn =
      rules.longestTurn > 1 && rules.isMidTurn(state)
        ? { begun, turnStart: this.beforeTurn }
        : { begun: [], turnStart: null, turns: [...this.turns, turnName(begun)] };
    return new Board({ ...this, state, played: [...this.played, move], ...turn });
  }

  /** The state as the one of `rules.symmetries` with this number maps the board. */
  stateUnder(symmetry) {
    const { rules, origin } = this;
    const [mapping, colours] = [rules.symmetries[symmetry], rules.colourSymmetries[symmetry]];
    const stones = new Int8Array(rules.pointCount);
    origin.stones.forEach((colour, point) => (stones[mapping[point]] = colours[colour]));
    const moves = this.played.map((move) => mapping[move]);
    const order = origin.order.map((point) => mapping[point]);
    return rules.after(rules.start(stones, origin.turn, order), moves);
  }

  /** The legal steps but swap, in sets that the position's symmetries turn into each other. */
  distinctSteps() {
    const { rules } = this;
    const look = (symmetry) => rules.survey(this.stateUnder(symmetry)).stones.join("");
    const kept = rules.symmetries.filter((_, symmetry) => look(symmetry) === look(0));
    const orbits = new Map();
    for (const move of rules.legal(this.state)) {
      const images = new Set(kept.map((mapping) => mapping[move]));
      orbits.set(
        Math.min(...images),
        [...images].map((image) => rules.moveNames[image]),
      );
    }
    return [...orbits.values()];
  }

  /** record_tables.py explains the kinds. */
  #whyIllegal(move) {
    const { rules } = this;
    const { stones } = rules.survey(this.state);
    const byHand = rules.start(stones, COLOURS.indexOf(this.turn));
    const ofEmpty = byHand && rules.legal(byHand).includes(move) ? "history" : "empty";
    const why = move < rules.pointCount && rules.refusals[stones[move] ? "held" : ofEmpty];
    return why || (stones[move] ? "the point is occupied" : "the rules forbid it here");
  }

  get #isReversed() {
    return !this.rules.hasSwap && this.rules.isReversed(this.state);
  }

  /** Null for what is no seat, such as a draw. */
  #colourOf(seat) {
    if (!COLOURS[seat]) return null;
    return COLOURS[this.#isReversed ? COLOURS.length - seat : seat];
  }

  /** The names of the points at which `marks` is set. */
  #points(marks) {
    return inOrder(this.rules.moveNames.filter((name, point) => name && marks[point]));
  }
}

const compare = (a, b) => Number(a > b) - Number(a < b);

/** Column by column. */
const inOrder = (names) =>
  names.sort((a, b) => compare(a[0], b[0]) || a.length - b.length || compare(a, b));

export function numberOf(rules, name) {
  const move = rules.numbers.get(name.toUpperCase());
  if (move !== undefined) return move;
  if (name === "pass")
    throw new IllegalMove(`pass is illegal: there is no passing in ${rules.name}`);
  throw new IllegalMove(`'${name.slice(0, 20)}' is not a point of this board`);
}
