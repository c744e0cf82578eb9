// From the ways in which records write a point to the game's name for it.

import { IllegalMove, numberOf } from "../engine/board.js";
import { PASS, squeezed } from "./nodes.js";

export const STANDARD = "standard";
export const ABSTRACT_PLAY = "abstract-play";
export const LETTERS = "abcdefghijklmnopqrstuvwxyz";

export class Points {
  constructor(rules, lettering) {
    Object.assign(this, { rules, lettering, width: rules.shape[1] });
    const plain = [...LETTERS.slice(0, this.width).toUpperCase()];
    this.columns = lettering === STANDARD ? rules.columnNames : plain;
  }

  /** `mirrored` exchanges the two coordinates as they are written. */
  name(written, mirrored = false) {
    const { rules } = this;
    if (written === PASS || (written === "tt" && Math.max(...rules.shape) < 20)) return PASS;
    const named = /^([a-z])(\d{1,2})$/.exec(written);
    if (!named && !/^[a-z]{2}$/.test(written)) return rules.moveNames[numberOf(rules, written)];
    const place = named
      ? this.#place(named)
      : [...written].map((letter) => LETTERS.indexOf(letter));
    const [column, second] = mirrored ? place.reverse() : place;
    const name = [rules.columnNames[column], named ? `${second + 1}` : rules.rowNames[second]];
    if (name[0] && rules.rowNames.includes(name[1])) return name.join("");
    const board = `a board of size ${rules.size}, whose columns are ${this.columns.join(" ")}`;
    throw new IllegalMove(`${named ? written.toUpperCase() : written} is not on ${board}`);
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
    const corner = (part) => numberOf(this.rules, this.name(part, mirrored));
    const [from, to = from] = squeezed(written).split(":").map(corner);
    const axes = [(point) => point % this.width, (point) => Math.floor(point / this.width)];
    const isInside = (point) =>
      axes.every((of) => (of(point) - of(from)) * (of(point) - of(to)) <= 0);
    return this.rules.moveNames.filter((name, point) => name && isInside(point));
  }

  /** Not so where each colour has its own sides, as in Hex. */
  get mirrorIsASymmetry() {
    const { moveNames, pointCount, symmetries } = this.rules;
    const mirror = (point) => (point % this.width) * this.width + Math.floor(point / this.width);
    const points = [...moveNames.keys()].filter((point) => point < pointCount && moveNames[point]);
    return symmetries.some((mapping) => points.every((point) => mapping[point] === mirror(point)));
  }

  /** Our letter and number, both from 0. */
  #place([, letter, number]) {
    if (this.lettering !== ABSTRACT_PLAY)
      return [this.columns.indexOf(letter.toUpperCase()), number - 1];
    const ours = this.rules.abstractPlay[letter + Number(number)] ?? "";
    return [this.rules.columnNames.indexOf(ours[0]), ours.slice(1) - 1];
  }
}
