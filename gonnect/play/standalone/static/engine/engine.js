// Answers the page's requests as the server does. docs/web.md gives their fields.

import { bestReading } from "../records/guessing.js";
import { entriesOf, summary } from "../records/reading.js";
import { toSgf } from "../records/writing.js";
import { Board, IllegalMove } from "./board.js";
import { Bot } from "./bot.js";
import { Kernels, decode } from "./kernels.js";
import { Network } from "./network.js";
import { Rules } from "./rules.js";
import * as study from "./study.js";
import { flatTree, picked, step, through, wholeGame } from "./views.js";

const TOO_OLD = "this browser cannot run the bot; it needs Chrome 105, Firefox 121 or Safari 16.4";

const unpacked = (text) =>
  new Response(
    new Blob([decode(text)]).stream().pipeThrough(new DecompressionStream("deflate")),
  ).json();

function inWords(sizes) {
  if (sizes.length === sizes.at(-1) - sizes[0] + 1) return `${sizes[0]} to ${sizes.at(-1)}`;
  return `${sizes.slice(0, -1).join(", ")} and ${sizes.at(-1)}`;
}

export class Engine {
  #contents;
  #kernels;
  #rules = new Map();

  /** `contents` are those of contents.py. */
  static async start(contents) {
    const code = (name) => decode(contents.modules[name]);
    const isRecent = globalThis.DecompressionStream && globalThis.WebAssembly;
    if (!isRecent || !WebAssembly.validate(code("layers"))) throw new Error(TOO_OLD);
    const network = new Network(await Kernels.start(code("layers")), contents.layers);
    const bot = new Bot(code("search"), network, contents.style);
    const boards = await unpacked(contents.boards);
    return new Engine({ ...contents, boards }, await Kernels.start(code("rules")), bot);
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

  play({ game, move, pick }) {
    const board = this.board(game);
    try {
      return pick ? picked(board, pick) : { step: step(board, board.after(move)) };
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
    return study.analyse(this.bot, this.board(game), { seconds: milliseconds / 1000 }, signal);
  }

  review({ game, values }, signal) {
    return study.review(this.bot, this.boards(game), values, this.#contents.review, signal);
  }

  open({ bytes, number, ...options }) {
    const { game, sgf } = this.#contents;
    const rulesFor = (size) => this.rulesFor(size ?? game.standardSize);
    const given = { ...options, size: Number(options.size) || null, game: { ...game, rulesFor } };
    const entries = entriesOf(bytes, given, sgf);
    if (!number && entries.length > 1) return { games: entries.map(summary) };
    const entry = entries[(number || 1) - 1];
    if (!entry) throw new Error(`there is no game ${number}: the file holds ${entries.length}`);
    const transcript = entry();
    if (transcript.root.rows().length > sgf.maxNodes) {
      throw new Error(
        `the record has over ${sgf.maxNodes.toLocaleString("en")} nodes, which is the page's limit`,
      );
    }
    const { root, start, notices } = bestReading(transcript, given, sgf);
    const named = transcript.game ?? null;
    return { record: flatTree(root, start), geometry: start.rules.geometry, notices, named };
  }

  write({ game: record }) {
    return { sgf: toSgf(record, this.rulesFor(record.size), this.#contents.sgf) };
  }

  /** Each position of a request's game. */
  boards({ size, swap = false, setup = null, moves = [] }) {
    return through(Board.from(this.rulesFor(size), setup, swap), moves);
  }

  /** The last of them, with the picks of a turn that is under way. */
  board(game) {
    return (game.picks ?? []).reduce((at, pick) => at.afterStep(pick), this.boards(game).at(-1));
  }

  rulesFor(size) {
    const { game, boards } = this.#contents;
    if (!boards[size]) {
      const range = `${game.name} is played on sizes ${inWords(Object.keys(boards))}`;
      throw new Error(`size ${size} is out of range: ${range}`);
    }
    if (!this.#rules.has(size)) {
      this.#rules.set(size, new Rules(this.#kernels, { ...game, ...boards[size] }));
    }
    return this.#rules.get(size);
  }

  async #choose(game, level, signal) {
    const board = this.board(game);
    return { step: step(board, board.after(await this.bot.choose(board, level, signal))) };
  }
}
