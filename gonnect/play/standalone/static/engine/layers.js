// Convolutions on the kernels of wasm/layers.py, whose docstring has the method.

import { roundUp } from "./kernels.js";

const [BLOCK_ROWS, BLOCK_COLUMNS] = [4, 8];
const FLOAT_BYTES = 4;
// Winograd's G, which turns three weights into four.
const G = [
  [1, 0, 0],
  [0.5, 0.5, 0.5],
  [0.5, -0.5, 0.5],
  [0, 0, 1],
];

/** Channels are filled up with zeros to a whole number of blocks. */
export const padded = (channels) => roundUp(channels, BLOCK_COLUMNS);

/** A layer of width 1 or 3, with its weights laid out for `multiply`. */
export function pack(kernels, { shape, weight, bias }) {
  const [outputs, inputs, width = 1] = shape;
  const [columns, depth] = [padded(outputs), padded(inputs)];
  const matrices = kernels.reserve(Float32Array, (width === 3 ? 16 : 1) * depth * columns);
  const { items } = matrices;
  for (let output = 0; output < outputs; output++) {
    const column = output % BLOCK_COLUMNS;
    for (let input = 0; input < inputs; input++) {
      const first = (output * inputs + input) * width * width;
      const taps = weight.subarray(first, first + width * width);
      const at = (output - column) * depth + input * BLOCK_COLUMNS + column;
      if (width === 1) items[at] = taps[0];
      else for (let i = 0; i < 16; i++) items[i * depth * columns + at] = transformed(taps, i);
    }
  }
  const biases = kernels.reserve(Float32Array, columns);
  biases.items.set(bias);
  return { width, outputs, depth, columns, matrices, biases };
}

/** One item of G · taps · Gᵀ. */
function transformed(taps, index) {
  const [down, across] = [G[index >> 2], G[index & 3]];
  let total = 0;
  for (let tap = 0; tap < 9; tap++)
    total += down[Math.floor(tap / 3)] * across[tap % 3] * taps[tap];
  return total;
}

/** The memory in which layers run on one shape of board. */
export class Grid {
  #kernels;
  #arrays = new Map();

  constructor(kernels, [rows, columns]) {
    this.#kernels = kernels;
    this.points = rows * columns;
    this.height = roundUp(this.points, BLOCK_ROWS);
    // Two more rows stand for all that is off the grid: one of zeros to read, and one to write.
    const [sources, targets] = [[], []];
    for (let top = 0; top < rows; top += 2) {
      for (let left = 0; left < columns; left += 2) {
        const at = (row, column, outside) =>
          row >= 0 && row < rows && column >= 0 && column < columns
            ? row * columns + column
            : outside;
        const square = (steps, outside) =>
          steps.flatMap((down) => steps.map((across) => at(top + down, left + across, outside)));
        sources.push(...square([-1, 0, 1, 2], this.height));
        targets.push(...square([0, 1], this.height + 1));
      }
    }
    this.tiles = targets.length / 4;
    [this.sources, this.targets] = [sources, targets].map((points) => {
      const array = kernels.reserve(Int32Array, points.length);
      array.items.set(points);
      return array;
    });
  }

  /** Activations, as (points, channels). A name always gives the same array. */
  array(name, channels, rows = this.height + 2) {
    const key = `${name} ${channels}`;
    if (!this.#arrays.has(key)) {
      this.#arrays.set(key, this.#kernels.reserve(Float32Array, rows * channels));
    }
    return this.#arrays.get(key);
  }

  /** Without the bias, into the array called `name`. */
  convolve({ width, depth, columns, matrices }, x, name) {
    const kernels = this.#kernels;
    const y = this.array(name, columns);
    if (width === 1) {
      kernels.call("multiply", +x, +matrices, +y, this.height, depth, columns);
      return y;
    }
    const rows = roundUp(this.tiles, BLOCK_ROWS);
    const spread = this.array("spread", depth, 16 * rows);
    const products = this.array("products", columns, 16 * rows);
    const nth = (array, i) => array.address + (i * array.length * FLOAT_BYTES) / 16;
    kernels.call("spread", +x, +this.sources, +spread, this.tiles, depth, rows * depth);
    for (let i = 0; i < 16; i++) {
      const [a, b, c] = [nth(spread, i), nth(matrices, i), nth(products, i)];
      kernels.call("multiply", a, b, c, rows, depth, columns);
    }
    kernels.call("gather", +products, +this.targets, +y, this.tiles, columns, rows * columns);
    return y;
  }

  /** relu(convolution + bias + skip). `shift` adds to each channel's bias. */
  activate(layer, x, name, { skip = this.array("zeros", layer.columns), shift } = {}) {
    const y = this.convolve(layer, x, name);
    const biases = this.array("biases", layer.columns, 1);
    biases.items.set(layer.biases.items);
    shift?.forEach((value, channel) => (biases.items[channel] += value));
    this.#kernels.call("activate", +y, +biases, +skip, this.points, layer.columns);
    return y;
  }

  /** Each channel's sum over the points, weighed by their `shares`. */
  pool(x, shares, channels) {
    const sums = this.array("sums", channels, 1);
    this.#kernels.call("pool", +x, +shares, +sums, this.points, channels);
    return sums.items;
  }
}
