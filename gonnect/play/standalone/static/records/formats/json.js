// Games as JSON: see json_records.py and abstract_play.py.

import { gameCalled, plainWords } from "../game-names.js";
import { damaged, isLoss, lineOf, lookUp, other, regex } from "../nodes.js";
import { ABSTRACT_PLAY } from "../points.js";
import { exchangePlayers, winnerIn } from "../results.js";

const PARTS = /"(?:[^"\\\n]|\\.)*"?|\n\{"|[{}]/g;
const textOf = (value) => (typeof value === "string" ? value : "");
const listOf = (value) => (Array.isArray(value) ? value : []);

export function readJson(text, sgf) {
  if (!regex(sgf.json_records.START).test(text)) return [];
  const values = objectsIn(text).map((part) => {
    try {
      return JSON.parse(part);
    } catch (error) {
      return damaged(`the JSON is damaged: ${error.message}`);
    }
  });
  const games = "move" in values[0] ? [{ moves: values }] : values;
  return games.map((game) => (typeof game === "function" ? game : () => transcribe(game, sgf)));
}

/** The text of each outermost object. One that is cut short ends where a line begins another. */
function objectsIn(text) {
  const parts = [];
  let [start, depth] = [0, 0];
  PARTS.lastIndex = 0;
  for (let found; (found = PARTS.exec(text)); ) {
    if (found[0][0] === "\n") {
      PARTS.lastIndex = found.index + 1;
      if (depth && !text.startsWith('{"move"', found.index + 1)) {
        parts.push(text.slice(start, found.index));
        depth = 0;
      }
    } else if (found[0] === "{" && !depth++) start = found.index;
    else if (found[0] === "}" && depth && !--depth) parts.push(text.slice(start, found.index + 1));
  }
  return depth ? [...parts, text.slice(start)] : parts;
}

function transcribe(game, sgf) {
  if (game.header) return fromRecord(game, sgf);
  if (game.stack) {
    const root = played(
      listOf(game.stack)
        .slice(1)
        .map((position) => position?.lastmove),
    );
    return wonBy(listOf(game.winner), root, atAbstractPlay(game.game, game.variants, sgf));
  }
  if (!game.moves) throw new Error("the JSON is not a game: it has neither `moves` nor a `stack`");
  const root = played(movesOf(game));
  if ("playerRed" in game) {
    const { PLAYHEX_WINNERS, PLAYHEX_OUTCOMES } = sgf.json_records;
    const winner = lookUp(PLAYHEX_WINNERS, textOf(game.winner).toLowerCase());
    const result = winner && winner + (lookUp(PLAYHEX_OUTCOMES, game.outcome) ?? "");
    const date = textOf(game.endedAt).slice(0, 10);
    setFacts(root, { PB: game.playerRed, PW: game.playerBlue, DT: date, RE: result });
    return {
      root,
      game: "hex",
      size: Number(game.boardsize) || null,
      swap: game.allowSwap !== false,
    };
  }
  setFacts(root, { PB: game.black, PW: game.white, RE: game.result });
  const name = gameCalled(textOf(game.game), sgf) ?? textOf(game.game).trim().slice(0, 30);
  return { root, game: name || null, size: Number(game.size) || null, isBare: null };
}

function setFacts(root, facts) {
  for (const [name, text] of Object.entries(facts)) root.set(name, textOf(text));
}

function movesOf({ moves }) {
  const all = typeof moves === "string" ? moves.split(/\s+/) : listOf(moves).flat();
  return all.slice(0, all.findLastIndex(Boolean) + 1).map((move) => move?.move ?? move);
}

function played(moves) {
  if (moves.every((move) => textOf(move).trim())) return lineOf(moves);
  throw new Error("the JSON has a move that is missing, or is not text");
}

function fromRecord(game, sgf) {
  const { header } = game;
  const [moves, players] = [movesOf(game), listOf(header.players).slice(0, 2)];
  if (moves.length > 1 && (header["pie-invoked"] || header.pied)) moves.splice(1, 0, "swap-sides");
  const [root, date] = [played(moves), textOf(header["date-end"]).slice(0, 10)];
  setFacts(root, { PB: players[0]?.name, PW: players[1]?.name, DT: date, EV: header.event });
  const seats = players.flatMap((player, place) => (player?.result === 1 ? place + 1 : []));
  return wonBy(seats, root, atAbstractPlay(header.game?.name, header.game?.variants, sgf));
}

/** That site counts its players by seat, whichever of them comes to be Black. */
function wonBy(seats, root, board) {
  const line = root.line();
  root.set("RE", lookUp({ 1: "B+", 2: "W+" }, String(seats)));
  const isReversed = line.some(({ move }, made) => move === "pass" && made % 2 === 0);
  if (board.game === "unlur" && isReversed) exchangePlayers(root);
  const winner = winnerIn(root.text("RE"));
  if (winner && isLoss(line.at(-1).move)) line.at(-1).colour = other(winner);
  return { root, ...board, isBare: board.is_bare, lettering: ABSTRACT_PLAY, namesStarters: false };
}

function atAbstractPlay(title, variants, { abstract_play: { GAMES, VARIANTS, SIZE, USUAL } }) {
  const plain = (text) => plainWords(textOf(text).slice(0, 40)).join(" ");
  const usual = lookUp(GAMES, plain(title));
  if (!usual)
    throw new Error(
      `this is a record of ${textOf(title)
        .slice(0, 30)
        .replace(/^./, (c) => c.toUpperCase())} at Abstract Play, which we do not play`,
    );
  const board = { ...usual };
  for (const words of listOf(variants).map((each) => (each?.[0] === "#" ? each : plain(each)))) {
    const [size, change] = [regex(SIZE).exec(words), lookUp(VARIANTS[usual.game] ?? {}, words)];
    if (!size && !change && !regex(USUAL).test(words))
      throw new Error(`this is a record of the variant '${words}', whose rules are not ours`);
    Object.assign(board, size ? { size: Number(size[1] ?? size[2]) } : change);
  }
  return board;
}
