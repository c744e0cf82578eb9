// A position with named moves and swap, like games/board.py. A move gives a new board.

import { COLOURS } from "./rules.js";

export const SWAP = "swap";

export class IllegalMove extends Error {}

export class Board {
  /** `setup` is { black, white, turn }, any of which may be left out. */
  static from(rules, setup, swap) {
    const stones = new Int8Array(rules.pointCount);
    for (const colour of ["black", "white"]) {
      for (const name of setup[colour] ?? [])
        stones[numberOf(rules, name)] = COLOURS.indexOf(colour);
    }
    const origin = { stones, turn: COLOURS.indexOf(setup.turn ?? "black") };
    const state = rules.start(stones, origin.turn);
    if (!state) throw new Error(`those stones cannot stand together: ${rules.whyNoSetup}`);
    return new Board({ rules, origin, swap, state, played: [], swapped: false });
  }

  constructor(fields) {
    Object.assign(this, fields);
  }

  get turn() {
    return COLOURS[this.rules.mover(this.state)];
  }

  get isOver() {
    return this.rules.result(this.state) !== 0;
  }

  get winner() {
    return COLOURS[this.rules.result(this.state)] ?? null;
  }

  get canSwap() {
    return this.swap && this.played.length === 1 && !this.swapped;
  }

  get opensUnderSwap() {
    return this.swap && !this.played.length;
  }

  /** The moves so far, swap included. */
  get moves() {
    const names = this.played.map((move) => this.rules.moveNames[move]);
    return this.swapped ? [names[0], SWAP, ...names.slice(1)] : names;
  }

  /** All but swap. */
  legalMoves() {
    return Array.from(this.rules.legal(this.state), (move) => this.rules.moveNames[move]);
  }

  /** The colour on each point that holds a stone. */
  stones() {
    const { stones } = this.rules.survey(this.state);
    const held = this.#points(stones);
    return Object.fromEntries(
      held.map((name) => [name, COLOURS[stones[numberOf(this.rules, name)]]]),
    );
  }

  winningChain() {
    return this.#points(this.rules.survey(this.state).chain);
  }

  /** Throws `IllegalMove` if the move breaks a rule. */
  after(name) {
    const { rules } = this;
    const refusal = (why) => new IllegalMove(`${name.slice(0, 20)} is illegal: ${why}`);
    if (this.isOver) throw refusal("the game is over");
    if (name.toLowerCase() === SWAP) {
      if (this.canSwap) return new Board({ ...this, swapped: true });
      throw refusal(this.swap ? "it may only be the second move" : "the swap rule is off");
    }
    const move = numberOf(rules, name);
    if (!rules.legal(this.state).includes(move)) {
      const isHeld = rules.survey(this.state).stones[move];
      throw refusal(isHeld ? "the point is occupied" : "the rules forbid it here");
    }
    const state = rules.after(this.state, [move]);
    return new Board({ ...this, state, played: [...this.played, move] });
  }

  /** The state as one of `rules.symmetries` maps the board. */
  stateUnder(mapping) {
    const stones = new Int8Array(this.rules.pointCount);
    this.origin.stones.forEach((colour, point) => (stones[mapping[point]] = colour));
    const moves = this.played.map((move) => mapping[move]);
    return this.rules.after(this.rules.start(stones, this.origin.turn), moves);
  }

  /** The legal moves but swap, in sets that the position's symmetries turn into each other. */
  distinctMoves() {
    const { rules } = this;
    const look = (mapping) => rules.survey(this.stateUnder(mapping)).stones.join("");
    const kept = rules.symmetries.filter((mapping) => look(mapping) === look(rules.symmetries[0]));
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

  /** The names of the points at which `marks` is set, column by column. */
  #points(marks) {
    const names = this.rules.moveNames.filter((name, point) => name && marks[point]);
    const order = (a, b) => a[0].localeCompare(b[0]) || a.length - b.length || a.localeCompare(b);
    return names.sort(order);
  }
}

export function numberOf(rules, name) {
  const move = rules.numbers.get(name.toUpperCase());
  if (move !== undefined) return move;
  if (name === "pass")
    throw new IllegalMove(`pass is illegal: there is no passing in ${rules.name}`);
  throw new IllegalMove(`'${name.slice(0, 20)}' is not a point of this board`);
}
