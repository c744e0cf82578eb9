// Where the games of a text of move lists begin and end. list_games.py has the rules and patterns.

import { bestReading } from "../guessing.js";
import { regex } from "../nodes.js";
import { boardNamed, fieldOf, narrowed, transcribeList } from "./move-list.js";

const blank = (text) => " ".repeat(text.length);
const newBlock = (start) => ({ start, heading: [], keys: new Set(), rows: [], isEnded: false });
const countOf = (text, pattern) => text.match(pattern)?.length ?? 0;

export function* readLists(whole, sgf, given) {
  const text = whole.replace(/\r\n?/g, "\n");
  const splitter = new Splitter(sgf, given);
  let [board, line, counted] = [{}, 1, 0];
  for (const block of splitter.blocks(text)) {
    const { game = board.game, size } = boardNamed(block.heading, sgf);
    board = { game, size: size ?? (game === board.game ? board.size : undefined) };
    [line, counted] = [line + countOf(text.slice(counted, block.start), /\n/g), block.start];
    const source = { text: text.slice(block.start, block.end), line, ...board };
    for (const one of splitter.gamesIn(block, source, source.text.length === text.length)) {
      yield () => transcribeList(one, sgf, given);
    }
  }
}

class Splitter {
  constructor(sgf, given) {
    const table = sgf.list_games;
    Object.assign(this, { sgf, given, table });
    for (const name of ["MOVE", "ENDING", "MOVES_FIRST", "NUMBERED"])
      this[name] = regex(table[name]);
    [this.moves, this.endings] = [regex(table.MOVE, "g"), regex(table.ENDING, "g")];
  }

  *blocks(whole) {
    const { FACTS, SIDES, RESULTS, MAX_WORDS, TOO_MANY_WORDS } = this.table;
    const text = this.#masked(whole);
    let [block, following, end] = [newBlock(0), null, 0];
    for (const { 0: line, index } of text.matchAll(/\S.*/g)) {
      const isApart = countOf(text.slice(end, index), /\n/g) > 1;
      const field = fieldOf(line);
      const isFact = SIDES.includes(field.key)
        ? !block.rows.length && !block.keys.has(field.key)
        : Object.hasOwn(FACTS, field.key);
      const key = isFact || !this.MOVES_FIRST.test(field.value) ? field.key : "";
      if (!key && this.MOVE.test(line)) {
        for (const [start, stop, isEnded] of this.#parts(line)) {
          const part = line.slice(start, stop);
          if (block.rows.length && (following || this.#isLeftByRow(block, part))) {
            const after = following ?? newBlock(start ? index + start : end);
            yield { ...block, end: after.start };
            [block, following] = [after, null];
          }
          block.rows.push({ end: index + stop, text: part, isApart });
          block.isEnded = isEnded;
        }
      } else {
        if (block.rows.length && this.#isLeftByHeading(block, key, line, isApart))
          following ??= newBlock(end);
        const headed = following ?? (block.rows.length ? null : block);
        headed?.heading.push(line);
        headed?.keys.add(key);
        if (!headed) block.isEnded ||= key ? RESULTS.includes(key) : this.ENDING.test(line);
      }
      end = index + line.length;
      if (block.rows.length + (following ?? block).heading.length > MAX_WORDS)
        throw new Error(TOO_MANY_WORDS);
    }
    if ([...(following?.keys ?? [])].some((key) => key && block.keys.has(key))) {
      yield { ...block, end: following.start };
      block = following;
    }
    yield { ...block, end: text.length };
  }

  gamesIn({ rows, keys, start, isEnded }, whole, isOnly) {
    const { SIDES, RESULTS, AS_ONE_GAME, REMEDY, MOST_STEPS, MOST_TRIED } = this.table;
    if (rows.length < 2 || [...SIDES, ...RESULTS].some((key) => keys.has(key))) return [whole];
    if (this.NUMBERED.test(rows[1].text)) return [whole];
    const hasParagraphs = new Set(rows.slice(1).map(({ isApart }) => isApart)).size === 2;
    const lasts = rows.filter((_, at) => rows[at + 1] && rows[at + 1].isApart >= hasParagraphs);
    const cuts = [0, ...lasts.map(({ end }) => end - start)];
    let { line } = whole;
    const parts = cuts.map((cut, at) => {
      const part = { ...whole, text: whole.text.slice(cut, cuts[at + 1]), line };
      line += countOf(part.text, /\n/g);
      return part;
    });
    const steps = rows.reduce((sum, { text }) => sum + countOf(text, this.moves), 0);
    const size = whole.size ?? this.given.size;
    const rules = this.given.game.rulesFor(this.sgf.sizes.includes(size) ? size : null);
    if (steps <= parts.length * rules.longestTurn) return [whole];
    const board = steps <= MOST_STEPS && this.#played(whole);
    if (board?.isOver || (board && isOnly && isEnded)) return [whole];
    if (board) return [{ ...whole, notice: `${AS_ONE_GAME} If ${REMEDY}.` }];
    const areGames =
      steps > 2 * rules.moveNames.filter(Boolean).length ||
      rows.slice(2).some(({ text }) => /swap/i.test(text)) ||
      parts.slice(0, MOST_TRIED).some((part) => this.#played(part)?.isOver);
    return areGames
      ? parts
      : [{ ...whole, advice: `; the lines are read as one game, and if ${REMEDY}` }];
  }

  #played(source) {
    try {
      return bestReading(transcribeList(source, this.sgf, this.given), this.given, this.sgf).end;
    } catch {
      return null;
    }
  }

  #masked(text) {
    const withoutResults = (group) => {
      const inner = group.slice(1, -1).trim();
      return this.ENDING.exec(inner)?.[0] === inner ? group : group.replace(this.endings, blank);
    };
    const { REMARK, BRACKETS } = this.table;
    return narrowed(text)
      .replace(regex(REMARK, "g"), blank)
      .replace(regex(BRACKETS, "g"), withoutResults);
  }

  /** Where each game of a line starts and stops, and whether a result follows its moves. */
  *#parts(line) {
    const marks = [...line.matchAll(this.moves)].map(({ index }) => [index]);
    for (const { 0: text, index } of line.matchAll(this.endings))
      marks.push([index, index + text.length]);
    let [start, hasMoves, ending] = [0, false, null];
    for (const [, stop] of marks.sort(([a], [b]) => a - b)) {
      if (!stop && ending) {
        yield [start, ending, true];
        start = ending;
      }
      [hasMoves, ending] = [hasMoves || !stop, hasMoves && stop];
    }
    yield [start, line.length, Boolean(ending)];
  }

  #isLeftByHeading({ keys, heading, isEnded }, key, line, isApart) {
    if (this.table.RESULTS.includes(key)) return keys.has(key);
    const isFree = isEnded || (isApart && heading.length && !this.MOVES_FIRST.test(line));
    return this.table.STARTERS.includes(key) || (isFree && !this.ENDING.test(line));
  }

  #isLeftByRow({ rows, isEnded }, text) {
    const [, number, isContinued] = this.NUMBERED.exec(text) ?? [];
    const isUnderWay = rows.length > 1 || countOf(rows[0].text.slice(0, 200), this.moves) > 1;
    const startsAgain = number === "1" && !isContinued && isUnderWay;
    return isEnded || startsAgain || this.ENDING.exec(text.replace(/^[ ([\t"]+/, ""))?.index === 0;
  }
}
