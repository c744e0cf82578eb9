// What a record leaves unsaid. records/transcripts/guessing.py has the method, and the questions.

import { IllegalMove } from "../engine/board.js";
import { PASS, SWAP, isLoss, isSwap } from "./nodes.js";
import { playThrough } from "./play-through.js";
import { ABSTRACT_PLAY, Points, STANDARD } from "./points.js";

const camelCase = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
const gist = ({ root, start }) =>
  String([
    root.line().map(({ move }) => move),
    ["PB", "PW", "RE"].map((n) => root.fact(n)),
    start.isSetUp,
  ]);

/** { root, start, end, notices }. */
export function bestReading(written, { game, size, lettering, swap_kind }, sgf) {
  if (written.game && ![written.game, written.otherRules].includes(game.name)) {
    const title = written.game[0].toUpperCase() + written.game.slice(1);
    throw new Error(`this is a record of ${title}, not of ${game.title}`);
  }
  const transcript = { ...written, size: written.size ?? size };
  transcript.lettering ||= lettering;
  transcript.swapKind ||= swap_kind;
  const usual = new Readings(transcript, game.rulesFor(transcript.size ?? written.usualSize), sgf);
  if (transcript.size !== null) return usual.record(written.advice ?? "");
  let readings = usual;
  if (!written.usualSize && !usual.isFinished) {
    const least = sgf.sizes.find((each) => usual.offBoard(game.rulesFor(each)) === 0);
    const other = new Readings(transcript, game.rulesFor(least), sgf);
    const isShown = usual.offBoard(usual.rules) >= sgf.guessing.LEAST_OFF_BOARD;
    if (other.isFinished || (other.isLegal && !usual.isLegal && isShown)) readings = other;
  }
  const record = readings.record(`; it is read as size ${usual.rules.size}, for want of --size`);
  record.notices.unshift(
    `The record gives no board size, so it is taken as ${readings.rules.size}.`,
  );
  return record;
}

/** Those of a transcript on one board: one for each way to answer its open questions. */
class Readings {
  constructor(transcript, rules, sgf) {
    Object.assign(this, { transcript, rules, sgf });
    this.nodes = transcript.root.line().filter(({ move }) => move);
    this.mayFinish =
      !/\+[RTF]/i.test(transcript.root.fact("RE")) && !isLoss(this.nodes.at(-1)?.move);
    this.questions = this.#openQuestions();
    const withEach = (ways, answers) => ways.flatMap((way) => answers.map((one) => [...way, one]));
    this.tried = this.questions.reduce(withEach, [[]]).map((answers) => this.#play(answers));
    this.best = this.tried.reduce((best, each) => (each.merit > best.merit ? each : best));
    [this.isLegal, this.isFinished] = [!this.best.error, Boolean(this.best.isFinished)];
  }

  record(advice) {
    const { best, tried } = this;
    if (best.error) throw new IllegalMove(best.error.message + advice);
    this.questions.forEach(([first, second], place) => {
      const taken = best.answers[place];
      const other = taken === first ? second : first;
      const rivals = tried.filter(({ answers }) => answers[place] === other);
      const twin = rivals.find(({ answers }) =>
        answers.every((a) => a === other || best.answers.includes(a)),
      );
      const rival = [twin, ...rivals].find(({ error }) => !error) ?? twin;
      const [[, , said], [, , , askedBy]] = [taken, other];
      if (rival.error && taken === second)
        best.notices.push(`${said}: the other way fails at ${rival.error.message}.`);
      else if (!rival.error && gist(rival) !== gist(best)) {
        const how = askedBy
          .replace(/, or use .*/, "")
          .replace(/use `gonnect.*/, "choose it in Open");
        best.notices.push(`${said}. For the other reading, ${how}.`);
      }
    });
    return best;
  }

  /** How many of the moves are not on a board, in the lettering that suits them best. */
  offBoard(rules) {
    const { lettering } = this.transcript;
    const moves = this.nodes.filter(({ move }) => !isSwap(move) && !isLoss(move) && move !== PASS);
    const counts = (lettering ? [lettering] : [STANDARD, ABSTRACT_PLAY]).map((name) => {
      const points = new Points(rules, name, this.sgf);
      return moves.filter(({ move }) => !points.holds(move)).length;
    });
    return Math.min(...counts);
  }

  #openQuestions() {
    const { transcript, rules, sgf, nodes } = this;
    const { swap, cells, columns, stones } = sgf.guessing.QUESTIONS;
    const inOrder = (answers) => (transcript.looksLikeGolems ? [...answers].reverse() : answers);
    const isShown = nodes[2]?.colour && !isLoss(nodes[2].move);
    const isSettled = transcript.swapKind || transcript.swapRecolours !== undefined || isShown;
    const { hexagonal } = rules.geometry;
    const [ours, theirs] = [STANDARD, ABSTRACT_PLAY].map((name) => new Points(rules, name, sgf));
    const isLettered = transcript.lettering || (transcript.isSgf && hexagonal);
    const differs = ({ move }) => ours.nameOrText(move) !== theirs.nameOrText(move);
    return [
      nodes[1]?.move === SWAP && !isSettled && inOrder(swap),
      !isLettered && nodes.some(differs) && (hexagonal ? inOrder(cells) : columns),
      transcript.isBare === null &&
        rules.name === "onyx" &&
        rules.openingStones.some(Boolean) &&
        stones,
    ].filter(Boolean);
  }

  /** Of refusals, the best is the one that comes last. */
  #play(answers) {
    const changes = answers.map(([field, value]) => [camelCase(field), value]);
    const transcript = { ...this.transcript, ...Object.fromEntries(changes) };
    try {
      const points = new Points(this.rules, transcript.lettering || STANDARD, this.sgf);
      const record = playThrough(transcript, points, this.sgf);
      const isFinished = this.mayFinish && record.end.isOver;
      return { ...record, answers, isFinished, merit: isFinished * (1 + record.isAsStated) };
    } catch (error) {
      if (!(error instanceof IllegalMove)) throw error;
      return { answers, error, merit: -1 / (/\d+/.exec(error.message)?.[0] ?? 1) };
    }
  }
}
