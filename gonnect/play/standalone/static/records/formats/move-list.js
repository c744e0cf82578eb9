// Moves as people type and paste them: numbered or not, with or without colours and a heading.

import { Board } from "../../engine/board.js";
import { sizeIn } from "./dialects.js";
import { gameCalled, gamesAmong, plainWords } from "../game-names.js";
import { inTurns } from "./list-turns.js";
import { Node, action, isLoss, other, regex } from "../nodes.js";
import { Points, STANDARD } from "../points.js";
import { sgfResult, winnerIn } from "../results.js";

const MAX_NESTING = 20;

const COLOURS = new Map([
  ["b", "black"],
  ["black", "black"],
  ["w", "white"],
  ["white", "white"],
]);
const FILLERS = ["play", "move", "moves", "result"];
const FACTS = new Map(
  Object.entries({ black: "PB", white: "PW", event: "EV", round: "RO", site: "PC", date: "DT" }),
);
const PLAIN_WORDS = ["a", "the", "game", "of", "on", "board", "clear", "move", "moves"];
const CLOSERS = new Map([
  ["(", ")"],
  ["[", "]"],
]);

const ACTION = "swap[ _-]?(?:sides|pieces)|swap|resign|pass";
const RESULT_OR_BRACKET =
  /1\/2-1\/2|½-½|\b[01]-[01]\b|\b[bw]\+[\w.]*|[()[\]{}]|\b(?:black|white|b|w) +(?:wins|won)\b(?: +(?![a-z]\d)[\w'.]+)*|swap[ _-](?:sides|pieces)/;
const FIELD = /^\W{0,20}([a-z][a-z ]{0,20}?)\s{0,20}[:="](.*)/i;
const SIZE = /\b(\d{1,2}) ?[x×] ?\1\b|(?:board ?)?size\W{0,9}(\d{1,4})/i;
const DATE =
  /^\W{0,20}(?:(\d{4}-\d\d-\d\d)|\d{4}[./]\d\d?[./]\d\d?|\d\d?[./-]\d\d?[./-](?:\d{4}|\d\d))(?:[ T,]+\d\d?:\d\d[\d:.+]{0,20} ?[a-z]{0,4})?\W{0,20}$/i;

// A word is { line, text, isMove }, the `gap` after it, and the `index` at which it stands in its
// `source`. A remark is { line, remark }.
const isPoint = ({ isMove }) => isMove;
const isKnown = ({ text, isMove }) =>
  text === undefined ||
  Boolean(COLOURS.has(text) || FILLERS.includes(text) || /^([()[\]]|\d+)$/.test(text)) ||
  Boolean(isMove || action(text) || sgfResult(text));

export const narrowed = (text) =>
  text.replace(/[！-～\u00a0\u202f\u3000]/g, (wide) => wide.normalize("NFKC"));

/** The `key`, in lower case, and the `value` of a line such as `Size: 9` or `[Black "Ann"]`. */
export function fieldOf(text) {
  const [, key = "", value = ""] = FIELD.exec(text) ?? [];
  return { key: key.toLowerCase(), value: value.match(/[^\s"\],;](?:.*[^\s"\],;])?/)?.[0] ?? "" };
}

/** The `game` and the `size` that the lines of a heading give. */
export function boardNamed(heading, sgf) {
  const transcript = { root: new Node(), notices: [] };
  for (const line of heading.map((text) => ({ text, ...fieldOf(text) }))) {
    if (!FACTS.has(line.key)) takeTitle(line, transcript, sgf);
  }
  return transcript;
}

/** `source` is as in move_list.py. */
export function transcribeList(source, sgf, given) {
  const text = source.text.replaceAll("|draw", "");
  const { MAX_WORDS, TOO_MANY_WORDS } = sgf.list_words;
  if (text.split(/\n|[()[\]{}]|\d+|[a-z]+(?![a-z\d])/i, MAX_WORDS + 1).length > MAX_WORDS)
    throw new Error(TOO_MANY_WORDS);
  const notices = source.notice ? [source.notice] : [];
  const transcript = { root: new Node(), isBare: null, advice: source.advice, notices };
  if (regex(sgf.move_list.GOLEMS_SWAP).test(text))
    Object.assign(transcript, { looksLikeGolems: true, swapMirrors: sgf.game !== "havannah" });
  const words = withoutHeading(linesOf(text, source.line, sgf), transcript, sgf);
  transcript.game ??= source.game;
  transcript.size ??= source.size;
  if (transcript.game && transcript.game !== sgf.game) return transcript; // It will be refused.
  if (!words.some(isPoint))
    throw new Error("it is neither SGF nor a list of moves such as `G7 swap F8`");
  let items = nested(words);
  if (!items.some(isPoint)) items = items.flat(Infinity);
  const rules = given.game.rulesFor(transcript.size ?? given.size);
  if (rules.longestTurn > 1) {
    const points = new Points(rules, STANDARD, sgf);
    const after = (board, turn) => board.after(points.name(turn));
    items = inTurns(items, Board.from(rules, null, true), after);
  }
  const last = readLine(items, transcript, transcript.root, 0);
  const winner = winnerIn(transcript.root.text("RE"));
  if (isLoss(last.move) && winner) last.colour ??= other(winner); // It may be out of turn.
  return transcript;
}

function wordsOf(source, { steps }, line) {
  const [step, move] = [new RegExp(`^(?:${steps})$`), new RegExp(`${ACTION}|${steps}`, "g")];
  const unspaced = `(?<![^\\W_])(?:${move.source})+(?![^\\W_])`;
  const pattern = new RegExp(`${RESULT_OR_BRACKET.source}|${unspaced}|[\\p{L}\\p{N}]+`, "giu");
  const found = [...source.matchAll(pattern)];
  return found.flatMap(({ 0: written, index }, count) => {
    const word = written.toLowerCase();
    const parts = word.replace(move, "") ? [word] : word.match(move);
    const gap = source.slice(index + written.length, found[count + 1]?.index);
    return parts.map((text, place) => {
      const isMove = !COLOURS.has(text) && step.test(text);
      return { line, text, isMove, gap: place === parts.length - 1 ? gap : "", source, index };
    });
  });
}

/** Each line's `text` without its remarks, and its `words` and remarks in their order. */
function linesOf(whole, first, sgf) {
  const lines = [{ text: "", words: [] }];
  const add = (plain) =>
    plain.split("\n").forEach((part, index) => {
      if (index) lines.push({ text: "", words: [] });
      const narrow = narrowed(part);
      lines.at(-1).text += `${narrow} `;
      for (const word of wordsOf(narrow, sgf, first + lines.length - 1))
        lines.at(-1).words.push(word);
    });
  let end = 0;
  for (const found of whole.matchAll(regex(sgf.list_words.REMARK, "g"))) {
    add(whole.slice(end, found.index));
    const remark = (found[1] ?? found[2] ?? found[3]).trim();
    if (remark) lines.at(-1).words.push({ line: first + lines.length - 1, remark });
    add(found[0].replace(/.+/g, ""));
    end = found.index + found[0].length;
  }
  add(whole.slice(end));
  return lines.map(({ text, words }) => ({ text: text.trim(), words, ...fieldOf(text) }));
}

const isSide = (key) => key === "black" || key === "white";

function isMoves(text, sgf) {
  const words = wordsOf(text, sgf);
  return words.every(isKnown) && words.some((word) => isPoint(word) || action(word.text));
}

function withoutHeading(lines, transcript, sgf) {
  const { root } = transcript;
  // `Black: M1` is a move only where the other moves are written in that way too.
  const plain = lines.findIndex(({ key, text }) => !FACTS.has(key) && isMoves(text, sgf));
  const heading = lines.slice(0, Math.max(plain, 0)).filter(({ key }) => isSide(key));
  const names = new Set(
    heading.length <= 2 && !COLOURS.has(lines[plain]?.words[0].text) ? heading : [],
  );
  let hasMoves = false;
  return lines.flatMap((line) => {
    const { text, words, key, value } = line;
    const isField = FACTS.has(key) || ["size", "result", "winner", "setup"].includes(key);
    const isTitle =
      !words.some(isPoint) &&
      words.some((w) => !isKnown(w) && /^(\p{L}{3,}|\d+x\d+|y)$/u.test(w.text));
    const ending = withColours(text, root);
    if (isField && (!isSide(key) || names.has(line) || !(hasMoves || isMoves(value, sgf)))) {
      if (isSide(key) && isMoves(value, sgf))
        transcript.notices.push(`${value} is taken as a name, and not as a move.`);
      if (key === "size") {
        transcript.size = sizeIn(value);
        takeTitle(line, transcript, sgf);
      } else if (key === "setup") transcript.isBare = /^open/i.test(value);
      else if (FACTS.has(key)) root.set(FACTS.get(key), value);
      else root.set("RE", sgfResult(withColours(value, root)) ?? value);
    } else if (ending !== text) return wordsOf(ending, sgf, words[0].line);
    else if (DATE.test(text) || (!hasMoves && isTitle)) takeTitle(line, transcript, sgf);
    else {
      hasMoves ||= words.some(isPoint);
      return words;
    }
    return words.filter(({ remark }) => remark);
  });
}

/** It may name the game and the size. If it says more, it is kept as a comment on the game. */
function takeTitle({ text, key, value }, transcript, sgf) {
  const { root } = transcript;
  const named = key === "game" && gameCalled(value, sgf);
  const found = gamesAmong(plainWords(text.replace(SIZE, " ").replace(/\d/g, " ")), sgf);
  const said = named ? [named] : [...found.games, ...found.others];
  const words = said.filter((word) => !PLAIN_WORDS.includes(word));
  // A common word names a game only where the line says nothing else.
  const games = (named ? [named] : found.games).filter(
    (game) => words.length === 1 || !sgf.commonWords.includes(game),
  );
  if (games.length === 1) transcript.game ??= games[0];
  if (key === "game" && /^\p{L}+$/u.test(value) && !transcript.game) {
    transcript.notices[0] ??= `The heading's game, ${value.slice(0, 20)}, is not known, and is ignored.`;
  }
  const [size, date] = [SIZE.exec(text), DATE.exec(text)];
  if (size) transcript.size ??= Number(size[1] ?? size[2]);
  if (date?.[1]) root.set("DT", date[1]);
  else if (date || words.length > games.length) append(root, "GC", text);
}

function append(node, name, text) {
  node.set(name, node.properties[name] ? `${node.properties[name][0]}\n${text}` : text);
}

/** `Black wins` for `Ann wins`, if the heading has Ann as Black. */
function withColours(text, root) {
  for (const [colour, name] of [
    ["Black", root.text("PB")],
    ["White", root.text("PW")],
  ]) {
    const isNamed = name && text.toLowerCase().startsWith(name.toLowerCase());
    if (isNamed && /^\s+(wins|won|resigns|resigned|lost)\b/i.test(text.slice(name.length))) {
      return colour + text.slice(name.length);
    }
  }
  return text;
}

/** What stands in brackets becomes a list. One that nothing opened, as in `1)`, is punctuation. */
function nested(words) {
  const [levels, opened] = [[[]], []];
  for (const word of words) {
    if (CLOSERS.has(word.text)) {
      if (opened.push(word) > MAX_NESTING)
        throw new Error(`on line ${word.line} brackets nest more than ${MAX_NESTING} deep`);
      levels.at(-1).push([]);
      levels.push(levels.at(-1).at(-1));
    } else if (word.text !== ")" && word.text !== "]") levels.at(-1).push(word);
    else if (word.text === CLOSERS.get(opened.at(-1)?.text)) {
      const [{ source, index }, inner] = [opened.pop(), levels.pop()];
      if (source === word.source) inner.written = source.slice(index + 1, word.index).trim();
    }
  }
  if (opened.length)
    throw new Error(`the bracket that opens on line ${opened.at(-1).line} is never closed`);
  return levels[0];
}

/** Hangs the moves of the game, or of a side line, one below another. Returns the last. */
function readLine(items, transcript, start, made) {
  let [beforeLast, last, colour] = [start, start, null];
  const say = (notice) => transcript.notices.includes(notice) || transcript.notices.push(notice);
  const numbering = new Numbering();

  function take({ line, text, remark, isMove }) {
    if (remark) append(last, "C", remark);
    else if (COLOURS.has(text) && !colour) colour = COLOURS.get(text);
    else if (/^\d{1,5}$/.test(text) && !colour) {
      if (!numbering.last && text > made + 1)
        say("The move numbers begin late, so earlier moves may be missing.");
      numbering.check(Number(text), made, line);
    } else if (isMove || action(text)) {
      [beforeLast, last] = [last, last.add(new Node(action(text) ?? text, colour))];
      [colour, made] = [null, made + 1];
    } else if (!COLOURS.has(text) && sgfResult(text)) transcript.root.set("RE", sgfResult(text));
    else if ("{}".includes(text))
      throw new Error(`on line ${line} a remark's ${text} has no partner`);
    else if (!FILLERS.includes(text)) {
      const advice = "write a point as in G7, or swap, or resign, and a remark in { }";
      throw new Error(
        `move ${made + 1}, on line ${line}: '${text.slice(0, 20)}' is not a move; ${advice}`,
      );
    }
  }

  // Moves in brackets replace the one before them, as in chess. Other words are a remark.
  function takeBrackets(inner) {
    const words = inner.flat(Infinity);
    if (inner.every(isKnown) && !words.some(isPoint)) words.forEach(take);
    else if (inner.every(isKnown) && last !== start) {
      readLine(inner, transcript, beforeLast, made - 1);
      say("Moves in brackets are kept apart, as a variation on the move before them.");
    } else {
      take({ remark: inner.written || words.map(({ text, remark }) => text ?? remark).join(" ") });
      if (words.some(isPoint)) say("Points in brackets are kept as a remark, and are not played.");
    }
  }

  for (const item of items) (Array.isArray(item) ? takeBrackets : take)(item);
  if (colour) throw new Error(`move ${made + 1} is cut short: it has only a colour`);
  return last;
}

/** Numbers count moves or lines. One that jumps betrays a lost or repeated line. */
class Numbering {
  last = null;
  #counts = ["moves", "lines"];

  check(number, made, line) {
    const step = this.last ? number - this.last.number : 0;
    const fitting = { moves: made - this.last?.made, lines: 1 };
    if (step) this.#counts = this.#counts.filter((counted) => fitting[counted] === step);
    if (!this.#counts.length) {
      throw new Error(
        `on line ${line} the move numbers jump from ${this.last.number} to ${number}`,
      );
    }
    this.last = { number, made };
  }
}
