// The forward pass of models/resnet.py, one position at a time. The layers have their torch names.

import { decode } from "./kernels.js";
import { Grid, pack, padded } from "./layers.js";

const ON = 255;
const AT_EVERY_POINT = ["policy", "aids"]; // Linear layers that are 1x1 convolutions in effect.

export class Network {
  #kernels;
  #areaCap;
  #layers = {};
  #grids = new Map();

  /** `layers` gives each one's `shape`, and its `weight` and `bias` as float32 in base 64. */
  constructor(kernels, layers, areaCap) {
    this.#kernels = kernels;
    this.#areaCap = areaCap ?? Infinity;
    for (const [name, { shape, ...stored }] of Object.entries(layers)) {
      const [weight, bias] = [stored.weight, stored.bias].map(
        (t) => new Float32Array(decode(t).buffer),
      );
      const layer = { shape, weight, bias };
      const isConvolution = shape.length === 4 || AT_EVERY_POINT.includes(name);
      this.#layers[name] = isConvolution ? pack(kernels, layer) : layer;
    }
  }

  /** The logits of the moves, the value, and whose stone will end on each point; for the mover. */
  evaluate(planes, shape) {
    const layers = this.#layers;
    const grid = this.#grid(shape);
    const board = boardOf(grid, planes, this.#areaCap);
    let x = grid.activate(layers.stem, input(grid, planes), "tower 1");
    for (let index = 0; `blocks.${index}.first` in layers; index++) {
      x = this.#block(grid, x, board, index);
    }
    const hidden = linear(layers.hidden, summary(grid, layers["summary.conv"], x, board));
    hidden.forEach((value, at) => (hidden[at] = Math.max(value, 0)));
    const extra = layers.extra ? linear(layers.extra, hidden) : [];
    const logits = new Float32Array(grid.points + extra.length / 2);
    logits.set(firstChannel(grid, layers.policy, x));
    logits.set(extra.slice(0, extra.length / 2), grid.points);
    const value = Math.tanh(linear(layers.value, hidden)[0]);
    return { logits, value, ownership: () => firstChannel(grid, layers.aids, x).map(Math.tanh) };
  }

  #block(grid, x, board, index) {
    const parts = ["down", "first", "second", "up", "summary.conv", "bias"];
    const [down, first, second, up, pooled, bias] = parts.map(
      (part) => this.#layers[`blocks.${index}.${part}`],
    );
    const shift = pooled && linear(bias, summary(grid, pooled, x, board));
    let y = grid.activate(first, down ? grid.activate(down, x, "down") : x, "first", { shift });
    if (up) y = grid.activate(second, y, "second");
    return grid.activate(up ?? second, y, `tower ${index % 2}`, { skip: x });
  }

  #grid(shape) {
    if (!this.#grids.has(`${shape}`)) this.#grids.set(`${shape}`, new Grid(this.#kernels, shape));
    return this.#grids.get(`${shape}`);
  }
}

function input(grid, planes) {
  const { points } = grid;
  const count = planes.length / points;
  const channels = padded(count);
  const x = grid.array("input", channels);
  const { items } = x;
  for (let plane = 0; plane < count; plane++) {
    for (let point = 0; point < points; point++) {
      items[point * channels + plane] = planes[plane * points + point] * (1 / ON);
    }
  }
  return x;
}

/** The first plane: each point's share of the board, their total, and a summary's scale. */
function boardOf(grid, planes, areaCap) {
  const shares = grid.array("shares", 1);
  const { items } = shares;
  let area = 0;
  for (let point = 0; point < grid.points; point++) area += items[point] = planes[point] / ON;
  return { shares, area, scale: Math.sqrt(Math.min(area, areaCap)) / 10 };
}

/** Some channels' mean over the board, and that mean scaled by the board's size. */
function summary(grid, layer, x, { shares, area, scale }) {
  const { outputs, columns } = layer;
  const sums = grid.pool(grid.activate(layer, x, "pooled"), shares, columns);
  const pooled = new Array(2 * outputs).fill(0);
  for (let at = 0; at < outputs; at++) {
    pooled[at] = sums[at] / area;
    pooled[outputs + at] = pooled[at] * scale;
  }
  return pooled;
}

function linear({ weight, bias }, vector) {
  const outputs = [];
  for (let output = 0, from = 0; output < bias.length; output++) {
    let total = bias[output];
    for (let at = 0; at < vector.length; at++) total += weight[from++] * vector[at];
    outputs.push(total);
  }
  return outputs;
}

function firstChannel(grid, layer, x) {
  const { items } = grid.convolve(layer, x, "head");
  const [bias, values] = [layer.biases.items[0], new Float32Array(grid.points)];
  for (let point = 0; point < grid.points; point++)
    values[point] = items[point * layer.columns] + bias;
  return values;
}
