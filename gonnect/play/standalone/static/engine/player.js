// A bot with its game's rules: all of an exported module, and the heart of a page's engine.
// bot.d.ts describes what users may call.

import { Board, END, stepsIn } from "./board.js";
import { Bot } from "./bot.js";
import { Kernels, decode } from "./kernels.js";
import { Network } from "./network.js";
import { Rules } from "./rules.js";

const TOO_OLD = "the bot needs Chrome 105, Firefox 121, Safari 16.4 or Node 18, or a later one";

/** `contents` are those of contents.py. */
export async function load(contents) {
  if (!globalThis.DecompressionStream || !globalThis.WebAssembly) throw new Error(TOO_OLD);
  const packed = new Blob([decode(contents.boards)]).stream();
  const boards = await new Response(packed.pipeThrough(new DecompressionStream("deflate"))).json();
  return Player.start({ ...contents, boards });
}

export class Player {
  #contents;
  #kernels;
  #rules = new Map();

  /** With `boards` unpacked. */
  static async start({ layers, areaCap, modules, ...contents }) {
    const fastest = [modules.fusedLayers, modules.layers]
      .map(decode)
      .find((code) => WebAssembly.validate(code));
    if (!fastest) throw new Error(TOO_OLD);
    const network = new Network(await Kernels.start(fastest), layers, areaCap);
    const bot = new Bot(decode(modules.search), network, contents.style);
    return new Player(contents, await Kernels.start(decode(modules.rules)), bot);
  }

  constructor(contents, kernels, bot) {
    this.#contents = contents;
    this.#kernels = kernels;
    this.bot = bot;
    this.game = contents.game.name;
    this.size = contents.size;
    this.sizes = Object.keys(contents.boards).map(Number);
    this.levels = Object.keys(contents.levels);
  }

  legalMoves(position) {
    const board = this.board(position);
    return [...board.legalSteps(), ...(board.canSwap ? ["swap"] : [])];
  }

  play(position, move) {
    const before = this.board(position);
    const board = move === undefined ? before : stepped(before, names([move], "a move")[0]);
    const { rules, swap, moves, begun, turn, swapped, isOver, winner } = board;
    return {
      ...{ size: rules.size, swap, setup: position?.setup, moves, picks: begun },
      ...{ stones: board.stones(), links: board.links(), turn, swapped, isOver, winner },
    };
  }

  async choose(request = {}) {
    const board = this.board(request);
    const { move, value } = await this.bot.choose(board, this.#budget(request), request.signal);
    return { move: inFull(board, move), value };
  }

  async analyse(request = {}) {
    const board = this.board(request);
    const found = await this.bot.analyse(board, this.#budget(request), request.signal);
    const { move, value, visits, proven, candidates } = found;
    return { move: inFull(board, move), value, visits, proven, candidates };
  }

  /** Each position of a game. */
  boards({ size = this.size, swap = true, setup = null, moves = [] } = {}) {
    const boards = [Board.from(this.rulesFor(size), setup, swap)];
    for (const move of names(moves, "moves")) boards.push(boards.at(-1).after(move));
    return boards;
  }

  /** The last of them, with the picks of a turn that is under way. */
  board(game) {
    const picks = names(game?.picks ?? [], "picks");
    return picks.reduce((board, pick) => board.afterStep(pick), this.boards(game).at(-1));
  }

  rulesFor(given) {
    const [{ game, boards }, size] = [this.#contents, Number(given)];
    if (!this.sizes.includes(size)) {
      throw new RangeError(
        `size ${given} is out of range: ${game.name} is played on sizes ${game.sizes}`,
      );
    }
    if (!this.#rules.has(size)) {
      this.#rules.set(size, new Rules(this.#kernels, { ...game, ...boards[size] }));
    }
    return this.#rules.get(size);
  }

  #budget({ level, visits, seconds }) {
    const { levels, budget } = this.#contents;
    if (level !== undefined) {
      if (this.levels.includes(level)) return levels[level];
      throw new RangeError(`there is no level ${level}; the levels are ${this.levels.join(", ")}`);
    }
    if ((visits ?? seconds ?? null) === null) ({ visits, seconds } = budget);
    if (!(Number.isInteger(visits ?? 1) && (visits ?? 1) > 0)) {
      throw new RangeError(`visits must be a whole number from 1, not ${visits}`);
    }
    if (!(Number.isFinite(seconds ?? 1) && (seconds ?? 1) > 0)) {
      throw new RangeError(`seconds must be a number above 0, not ${seconds}`);
    }
    return { visits, seconds: seconds ?? Infinity };
  }
}

function names(list, what) {
  if (Array.isArray(list) && list.every((name) => typeof name === "string")) return list;
  throw new TypeError(`${what} must be given by name, as in moves: ["C3", "E5"]`);
}

function stepped(board, turn) {
  return stepsIn(board.rules, turn).reduce((at, step, made) => {
    if (made && !at.isMidTurn) board.after(turn); // It throws, and says why.
    return at.afterStep(step);
  }, board);
}

/** A turn's name leaves out the step that cuts it short, which `play` needs. */
const inFull = (board, turn) => (stepped(board, turn).isMidTurn ? `${turn},${END}` : turn);
