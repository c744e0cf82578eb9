// Answers the page's requests as the server does. docs/web.md gives their fields.

import { entriesOf, recordOf, summary } from "../records/reading.js";
import { toSgf } from "../records/writing.js";
import { Board, IllegalMove } from "./board.js";
import { Bot } from "./bot.js";
import { Kernels, decode } from "./kernels.js";
import { Network } from "./network.js";
import { Rules } from "./rules.js";
import * as study from "./study.js";
import { flatTree, step, through, wholeGame } from "./views.js";

const TOO_OLD = "this browser cannot run the bot; it needs Chrome 105, Firefox 121 or Safari 16.4";

export class Engine {
  #contents;
  #kernels;
  #rules = new Map();

  /** `contents` are those of contents.py. */
  static async start(contents) {
    const code = (name) => decode(contents.modules[name]);
    if (!globalThis.WebAssembly?.validate(code("layers"))) throw new Error(TOO_OLD);
    const network = new Network(await Kernels.start(code("layers")), contents.layers);
    const bot = new Bot(code("search"), network, contents.style);
    return new Engine(contents, await Kernels.start(code("rules")), bot);
  }

  constructor({ layers, modules, ...contents }, kernels, bot) {
    this.#contents = contents;
    this.#kernels = kernels;
    this.bot = bot;
  }

  config({ game }) {
    const { config } = this.#contents;
    if (game && game !== config.game) throw new Error(`this page plays only ${config.about.title}`);
    return config;
  }

  replay({ game }) {
    return wholeGame(this.boards(game));
  }

  play({ game, move }) {
    const board = this.boards(game).at(-1);
    try {
      return { step: step(board, board.after(move)) };
    } catch (error) {
      if (error instanceof IllegalMove) return { illegal: error.message };
      throw error;
    }
  }

  reply({ game, level }, signal) {
    return this.#choose(game, this.#contents.levels[level], signal);
  }

  hint({ game }, signal) {
    return this.#choose(game, this.#contents.hint, signal);
  }

  analyse({ game, milliseconds }, signal) {
    return study.analyse(
      this.bot,
      this.boards(game).at(-1),
      { seconds: milliseconds / 1000 },
      signal,
    );
  }

  review({ game, values }, signal) {
    return study.review(this.bot, this.boards(game), values, this.#contents.review, signal);
  }

  open({ bytes, number, ...options }) {
    const { game, sgf } = this.#contents;
    const entries = entriesOf(bytes, sgf);
    if (!number && entries.length > 1) return { games: entries.map(summary) };
    const transcript = entries[(number || 1) - 1]();
    if (transcript.root.rows().length > sgf.maxNodes) {
      throw new Error(
        `the record has over ${sgf.maxNodes.toLocaleString("en")} nodes, which is the page's limit`,
      );
    }
    const rulesFor = (size) => this.rulesFor(size);
    const { root, start, notices } = recordOf(transcript, options, { ...game, rulesFor }, sgf);
    return { record: flatTree(root, start), geometry: start.rules.geometry, notices };
  }

  write({ game: record }) {
    return { sgf: toSgf(record, this.rulesFor(record.size), this.#contents.sgf) };
  }

  /** Each position of a request's game. */
  boards({ size, swap = false, setup = {}, moves = [] }) {
    return through(Board.from(this.rulesFor(size), setup, swap), moves);
  }

  rulesFor(size) {
    const { game, boards } = this.#contents;
    if (!boards[size]) {
      const sizes = Object.keys(boards);
      const range = `${game.name} is played on sizes ${sizes[0]} to ${sizes.at(-1)}`;
      throw new Error(`size ${size} is out of range: ${range}`);
    }
    if (!this.#rules.has(size)) {
      this.#rules.set(size, new Rules(this.#kernels, { ...game, ...boards[size] }));
    }
    return this.#rules.get(size);
  }

  async #choose(game, level, signal) {
    const board = this.boards(game).at(-1);
    return { step: step(board, board.after(await this.bot.choose(board, level, signal))) };
  }
}
