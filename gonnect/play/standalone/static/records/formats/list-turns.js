// Where a turn has several steps: which of a list's words go together. The rules mostly tell where
// a turn ends. Where a player may cut one short, the punctuation does.

import { IllegalMove } from "../../engine/board.js";
import { SWAP, action, isSwap } from "../nodes.js";

// A gap is what stands between a step and the next, as its width and then its signs.
const [TIGHT, SPACED, NEW_LINE, APART] = "0123";
const widthOf = (gap) => gap[0];

const isLabel = (text) => text === "black" || text === "white";

/** The items with each turn as one word. `after(board, turn)` plays one as a list writes it. */
export function inTurns(items, start, after) {
  const turns = new Map(new Steps(items, start, after).turns().map((turn) => [turn.first, turn]));
  let [before, end] = [null, 0];
  return items.flatMap((item, place) => {
    if (Array.isArray(item)) {
      return [
        before ? Object.assign(inTurns(item, before, after), { written: item.written }) : item,
      ];
    }
    if (!turns.has(place)) return place < end ? [] : [item];
    ({ before, end } = turns.get(place));
    return [{ ...item, text: nameOf(items.slice(place, end)), isMove: true }];
  });
}

const nameOf = (words) => words.map(({ text }) => text).join(",");

/** A turn is { first, end, before }. It has no board `before` it once the moves have gone wrong. */
class Steps {
  #choices = new Map(); // The gaps at which a turn could end or go on, with the first such word.

  constructor(items, start, after) {
    Object.assign(this, { items, start, after });
    this.gaps = items.map((_, place) => this.#gapAfter(place));
  }

  turns() {
    const hasEnds = this.items.some(({ text }) => text === "end");
    let turns = this.#walk(hasEnds ? this.gaps : [], this.start);
    if (this.#choices.size && !hasEnds) turns = this.#chosen(turns);
    const within = turns.flatMap(({ first, end }) => this.gaps.slice(first, end - 1));
    const widestWithin = widthOf(within.sort().at(-1) ?? TIGHT);
    if (this.#between(turns).every((gap) => widthOf(gap) >= widestWithin)) return turns;
    // The rules and the punctuation disagree, so a step is lost or there is one too many.
    const tightest = widthOf([...this.gaps].sort()[0]);
    return this.#walk(
      this.gaps.filter((gap) => widthOf(gap) === tightest),
      null,
    );
  }

  /** A gap joins steps only if it never stands between turns. */
  #chosen(shortest) {
    const [gaps, [word]] = [[...this.#choices.keys()], this.#choices.values()];
    const readings = gaps.map((gap) => [gap, this.#walk([gap], this.start)]);
    const fitting = readings.filter(([gap, turns]) => !this.#between(turns).includes(gap));
    for (const [gap, turns] of fitting) {
      const hasLoneStep = turns.slice(0, -1).some(({ first, end }) => end - first === 1);
      if (widthOf(gap) === TIGHT || (fitting.length === 1 && hasLoneStep)) return turns;
    }
    if (!fitting.length && gaps.every((gap) => gap === SPACED || gap.slice(1) === ";"))
      return shortest;
    if (String(gaps) === SPACED && readings[0][1].length === 1) return shortest;
    throw new Error(
      `on line ${word.line} the turn may end at ${word.text.toUpperCase()} or go on; write bare ` +
        "commas between a turn's steps, and spaces between turns",
    );
  }

  /** Where the rules leave it open, or allow no turn, it goes on over the `joining` gaps. */
  #walk(joiningGaps, board) {
    const [turns, joining, known] = [[], new Set(joiningGaps), new Set(joiningGaps)];
    let end = 0;
    this.items.forEach(({ text }, first) => {
      if (first < end || !text || !(this.#isStep(first) || isSwap(action(text)))) return;
      const afters = board ? this.#legalTurns(first, board) : new Map();
      if (afters.size) {
        end = this.#endAmong([...afters.keys()], joining);
        for (const gap of this.gaps.slice(first, end - 1)) known.add(gap);
      } else if (isLabel(text)) return;
      else {
        const ends = this.#endsFrom(first);
        const stops = (gap) => widthOf(gap) !== TIGHT && !known.has(gap);
        end = ends.find((each) => stops(this.gaps[each - 1])) ?? ends.at(-1);
      }
      turns.push({ first, end, before: board });
      board = afters.get(end);
    });
    return turns;
  }

  #endAmong(ends, joining) {
    const end = ends.slice(0, -1).find((each) => !joining.has(this.gaps[each - 1]));
    const gap = this.gaps[end - 1];
    if (gap && widthOf(gap) < NEW_LINE && !this.#choices.has(gap)) {
      this.#choices.set(gap, this.items[end - 1]);
    }
    return end ?? ends.at(-1);
  }

  /** The board after each that begins here, by the place where it ends. */
  #legalTurns(first, board) {
    const afters = new Map();
    for (const end of this.#endsFrom(first)) {
      const name = this.#isStep(first) ? nameOf(this.items.slice(first, end)) : SWAP;
      try {
        afters.set(end, name === SWAP ? board.after(SWAP) : this.after(board, name));
      } catch (error) {
        if (!(error instanceof IllegalMove)) throw error;
      }
    }
    return afters;
  }

  #endsFrom(first) {
    const ends = [first + 1];
    while (ends.length < this.start.rules.longestTurn && this.gaps[ends.at(-1) - 1] !== APART) {
      ends.push(ends.at(-1) + 1);
    }
    return ends;
  }

  #between(turns) {
    const touching = turns.filter(({ end }, index) => end === turns[index + 1]?.first);
    return touching.map(({ end }) => this.gaps[end - 1]);
  }

  #isStep(place) {
    const { text, gap, isMove } = this.items[place] ?? {};
    if (!isLabel(text)) return Boolean(isMove);
    return this.start.rules.extraMoves.includes(text) && !gap.startsWith(":");
  }

  #gapAfter(place) {
    if (!(this.#isStep(place) && this.#isStep(place + 1))) return APART;
    const [{ gap, line }, following] = this.items.slice(place, place + 2);
    if (/["']/.test(gap)) return APART;
    if (line !== following.line) return NEW_LINE;
    return (/\s/.test(gap) ? SPACED : TIGHT) + gap.replace(/[\s!?]/g, "");
  }
}
