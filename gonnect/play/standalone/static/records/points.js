// From the ways in which records write a point to the game's name for it.

import { IllegalMove, numberOf } from "../engine/board.js";
import { PASS, squeezed } from "./nodes.js";

export const STANDARD = "standard";
export const ABSTRACT_PLAY = "abstract-play";
export const LETTERS = "abcdefghijklmnopqrstuvwxyz";

export class Points {
  constructor(rules, lettering, sgf) {
    Object.assign(this, { rules, lettering, sgf, width: rules.shape[1] });
    // A margin has no names.
    this.columnNames = rules.columnNames.filter(Boolean);
    this.rowNames = rules.rowNames.filter(Boolean);
    const plain = [...LETTERS.slice(0, this.width).toUpperCase()];
    this.columns = lettering === STANDARD || !rules.naming.abstractPlay ? this.columnNames : plain;
  }

  /** Of a point, or a turn. `mirrored` exchanges the two coordinates as they are written. */
  name(written, mirrored = false) {
    const pattern = new RegExp(this.sgf.steps, "g");
    let steps = this.rules.longestTurn > 1 && written.match(pattern);
    if (!steps || /[^,;:/+>&-]/.test(written.replace(pattern, ""))) steps = [written];
    const order = written[0] === "*" && this.sgf.starred[steps.length];
    if (order) steps = order.map((index) => steps[index].slice(Number(index) ? 0 : 1));
    return steps.map((step) => this.#step(step, mirrored)).join(",");
  }

  #step(written, mirrored) {
    const { rules, columnNames, rowNames } = this;
    if (this.isPass(written)) return PASS;
    const named = /^([a-z])(\d{1,2})$/.exec(written);
    const isPlace = rules.naming.hasCoordinates && (named || /^[a-z]{2}$/.test(written));
    if (!isPlace) {
      // Onyx's captures, and its centres by two corners.
      const plain = written
        .replace(/(?<=\d)x{1,2}$/, "")
        .replace(/^(\D)(\d+)\/(\D)(\d+)$/, "$1$3$2$4");
      return rules.moveNames[numberOf(rules, plain)];
    }
    const place = named
      ? this.#place(named)
      : [...written].map((letter) => LETTERS.indexOf(letter));
    const [column, second] = mirrored ? place.reverse() : place;
    const name = [columnNames[column], named ? `${second + 1}` : rowNames[second]];
    if (name[0] && rowNames.includes(name[1])) return name.join("");
    const board = `a board of size ${rules.size}, whose columns are ${this.columns.join(" ")}`;
    throw new IllegalMove(`${named ? written.toUpperCase() : written} is not on ${board}`);
  }

  /** Whether each step of a turn is on the board. */
  holds(written) {
    try {
      return this.name(written)
        .split(",")
        .every((step) => this.rules.numbers.has(step.toUpperCase()));
    } catch {
      return false;
    }
  }

  /** On a large board, `tt` is a point. */
  isPass(written) {
    return written === PASS || (written === "tt" && Math.max(...this.rules.shape) < 20);
  }

  /** What is not a point stays as it is written. */
  nameOrText(written, mirrored = false) {
    try {
      const name = this.name(squeezed(written), mirrored);
      return name === PASS ? written : name;
    } catch {
      return written;
    }
  }

  /** The points of an SGF rectangle such as `aa:cc`, or the one point. */
  namesIn(written, mirrored) {
    if (written.includes(":") && !this.rules.naming.hasCoordinates) {
      throw new Error(`${written.slice(0, 20)} is a rectangle, and this board has none`);
    }
    const corner = (part) => numberOf(this.rules, this.name(part, mirrored));
    const [from, to = from] = squeezed(written).split(":").map(corner);
    const axes = [(point) => point % this.width, (point) => Math.floor(point / this.width)];
    const isInside = (point) =>
      axes.every((of) => (of(point) - of(from)) * (of(point) - of(to)) <= 0);
    return this.rules.moveNames.filter((name, point) => name && isInside(point));
  }

  /** Our letter and number, both from 0. */
  #place([, letter, number]) {
    if (this.lettering !== ABSTRACT_PLAY || !this.rules.naming.abstractPlay)
      return [this.columns.indexOf(letter.toUpperCase()), number - 1];
    const ours = this.rules.naming.abstractPlay[letter + Number(number)] ?? "";
    return [this.rules.columnNames.indexOf(ours[0]), ours.slice(1) - 1];
  }
}
