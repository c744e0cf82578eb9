// Answers the page's requests as the server does. play/web/api.py gives their fields.

import { bestReading } from "../records/guessing.js";
import { entriesOf, summary } from "../records/reading.js";
import { toSgf } from "../records/writing.js";
import { IllegalMove } from "./board.js";
import { load } from "./player.js";
import * as study from "./study.js";
import { flatTree, picked, step, wholeGame } from "./views.js";

export class Engine {
  #contents;
  #player;

  /** `contents` are those of contents.py. */
  static async start(contents) {
    return new Engine(contents, await load(contents));
  }

  constructor({ layers, modules, ...contents }, player) {
    this.#contents = contents;
    this.#player = player;
    this.bot = player.bot;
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
    return this.#choose(game, { level }, signal);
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
  boards(game) {
    return this.#player.boards({ swap: false, ...game });
  }

  /** The last of them, with the picks of a turn that is under way. */
  board(game) {
    return this.#player.board({ swap: false, ...game });
  }

  rulesFor(size) {
    return this.#player.rulesFor(size);
  }

  async #choose(game, budget, signal) {
    const board = this.board(game);
    const { move } = await this.#player.choose({ swap: false, ...game, ...budget, signal });
    return { step: step(board, board.after(move)) };
  }
}
