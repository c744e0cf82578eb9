// One search at a time, on the kernels of wasm/search.py. It does the work of players/thinker.py.

import { Kernels } from "./kernels.js";
import { LONGEST_PATH } from "./rules.js";

const TREE_BYTES = 64 << 20; // A search that fills them stops there.
const HEADER_BYTES = 4096; // Room for the kernels' record of where a tree's arrays are.
const LINE_LENGTH = 10;
const VISITS_PER_CALL = 64; // Visits to a known draw need no evaluation, and would never return.
const SLICE_MS = 20;

export const pick = (items) => items[Math.floor(Math.random() * items.length)];

/** Let other requests in. A timer would be slowed to 4 ms, or to a second in a hidden tab. */
const pause = () =>
  new Promise((done) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => done(port1.close());
    port2.postMessage(null);
  });

export class Search {
  #kernels;
  #tree;
  #moves;
  #floats;
  #found;
  #planes;

  static start = async (code, network) => new Search(await Kernels.start(code), network);

  constructor(kernels, network) {
    this.network = network;
    this.#kernels = kernels;
    this.#tree = kernels.reserve(Uint8Array, HEADER_BYTES);
    this.#moves = kernels.reserve(Int16Array, LONGEST_PATH);
    this.#floats = kernels.reserve(Float32Array, LONGEST_PATH);
    this.#found = kernels.reserve(Float64Array, 4);
  }

  /** Search until a limit is reached, under a symmetry chosen at random. */
  async run(board, { visits, seconds }, signal) {
    const { rules } = board;
    const deadline = performance.now() + 1000 * seconds;
    const limit = visits ?? 2 ** 31 - 1;
    const symmetry = pick([...rules.symmetries.keys()]);
    this.names = [];
    rules.moveNames.forEach((name, move) => (this.names[rules.symmetries[symmetry][move]] = name));
    const root = board.stateUnder(symmetry);
    const nodes = Math.min(Math.floor(TREE_BYTES / rules.nodeBytes), limit + 1);
    const length = rules.planeCount * rules.pointCount;
    if (!(this.#planes?.length >= length)) this.#planes = this.#kernels.reserve(Uint8Array, length);
    this.#kernels.callAndKeep("plant", this.#tree, nodes, rules.moveCount);
    let [before, paused] = [-1, 0];
    while (this.visits > before && (before < 0 || performance.now() < deadline)) {
      if (performance.now() > paused + SLICE_MS) {
        await pause();
        signal?.throwIfAborted();
        paused = performance.now();
      }
      before = this.visits;
      const depth = this.#call("select", Math.min(limit, before + VISITS_PER_CALL), this.#moves);
      if (depth < 0) continue;
      this.#backUp(rules.follow(root, this.#moves.items.subarray(0, depth)), rules.shape);
    }
  }

  get visits() {
    return this.#call("visits");
  }

  /** The best move and its value, and each move's weight in the order of `names`. */
  conclude(margin = null) {
    this.#call("conclude", this.#floats, this.#found);
    const [move, value, proof, proofLength] = this.#found.items;
    if (margin !== null) this.#call("keepNearBest", margin, this.#floats);
    const weights = this.#floats.items.slice(0, this.names.length);
    return { move: this.names[move], value, proof, proofLength, visits: this.visits, weights };
  }

  /** The moves that were visited, with the best play after each. */
  candidates() {
    return this.names.flatMap((move, number) => {
      const length = this.#call("line", number, this.#moves, LINE_LENGTH, this.#found);
      const line = Array.from(this.#moves.items.subarray(0, length), (step) => this.names[step]);
      const [visits, value, prior] = this.#found.items;
      return length ? [{ move, visits, value, prior, line }] : [];
    });
  }

  #backUp({ mover, legal, planes, value }, shape) {
    this.#moves.items.set(legal);
    this.#call("describe", mover, this.#moves, legal.length);
    this.#call("backUp", this.#floats, legal.length ? this.#evaluate(planes, shape) : value);
  }

  /** Write a leaf's logits and give its value. One that is merged takes neither from here. */
  #evaluate(planes, shape) {
    this.#planes.items.set(planes);
    if (this.#call("merge", this.#planes, planes.length)) return 0;
    const { logits, value } = this.network.evaluate(planes, shape);
    this.#floats.items.set(logits);
    return value;
  }

  #call(name, ...values) {
    return this.#kernels.call(name, this.#tree, ...values);
  }
}
