// Playing a transcript through under the rules. play_through.py explains the two swaps.

import { Board, IllegalMove } from "../engine/board.js";
import { PASS, SWAP, SWAP_PIECES, initial, isLoss, isSwap, other } from "./nodes.js";
import { exchangePlayers, settleResult } from "./results.js";

const MAX_SETUP = 5000;

// A place is { board, made, isRecoloured }. It has no board once a line cannot be played.
const BEFORE_SETUP = { made: 0 };

const areasOf = ({ properties }, { setup }) =>
  Object.keys(setup).flatMap((name) =>
    (properties[name] ?? []).filter((area) => area.trim()).map((area) => [area, setup[name]]),
  );
const setsUp = (node, sgf) => areasOf(node, sgf).length > 0;
const turnAt = (node) => node.properties.PL && (/^[W2]/i.test(node.text("PL")) ? "white" : "black");

/** The main line must be legal. A variation that is not is kept, with its problem. */
export function playThrough(transcript, points, sgf) {
  const reader = new Reader(transcript, points, sgf);
  const { root, start, swapsPieces } = reader;
  const end = reader.read();
  if (swapsPieces) exchangePlayers(root);
  const settled = settleResult(root, end, swapsPieces ? false : transcript.namesStarters);
  const notices = [...transcript.notices, ...reader.notices(), ...settled.notices];
  return { root, start, end, notices, isAsStated: settled.isAsStated };
}

/** As in handicaps.py: the moves up to the one after the opening's last pass become stones. */
function setHandicapUp(root, points) {
  const all = root.line().filter(({ move }) => move && !isLoss(move));
  const nodes = all.slice(0, all.findLastIndex(({ move }) => move !== PASS) + 1);
  let [count, run] = [0, -1];
  for (const [place, { move }] of nodes.entries()) {
    if (move === PASS) [count, run] = [place + 2, 0];
    else if (!isSwap(move) && ++run === 2) break;
  }
  const swap = count && isSwap(nodes[1].move) && nodes[1].move;
  if (!count || (swap && swap !== SWAP_PIECES)) return false;
  const held = new Set();
  let colour = nodes[0].colour ?? "black";
  for (const [place, node] of nodes.slice(0, count).entries()) {
    if (node.move !== PASS && node.move !== swap) {
      const isSwapped = Boolean(swap) && place === 0;
      const name = points.name(node.move, isSwapped);
      if (held.has(name))
        throw new IllegalMove(`move ${place + 1}: ${name} is illegal: the point is occupied`);
      held.add(name);
      node.set(`A${initial(isSwapped ? other(colour) : colour)}`, name);
    }
    [node.move, node.colour, colour] = [null, null, other(colour)];
  }
  nodes[count - 1].set("PL", initial(colour));
  return true;
}

class Reader {
  #problems = [];

  constructor(transcript, points, sgf) {
    Object.assign(this, { transcript, points, sgf, root: transcript.root.copy() });
    this.hasHandicap = sgf.game === sgf.handicaps.GAME && setHandicapUp(this.root, points);
    const usual = points.rules.moveNames.filter((_, point) => points.rules.openingStones[point]);
    if (transcript.isBare && usual.length) this.root.properties.AE = usual;
    const line = this.root.line();
    const moves = line.filter(({ move }) => move);
    const opening = moves.length ? line.slice(0, line.indexOf(moves[0]) + 1) : line;
    const hasHandicap =
      opening.some((n) => n.text("HA") > 0) && opening.some((n) => n.properties.AB);
    const stated = opening.map(turnAt).findLast(Boolean) ?? (hasHandicap ? "white" : "black");
    this.turn = (moves.length && !this.#closes(moves[0]) && moves[0].colour) || stated;
    this.swapsPieces = moves.length > 1 && this.#recolours(moves[1]);
    const { isSymmetric, sharesGoals } = points.rules.naming;
    this.mirrors = isSymmetric ? transcript.swapMirrors !== false : !sharesGoals;
    this.mirrorsFirst = this.swapsPieces && this.mirrors && isSymmetric;
    const setup = this.#setUp(opening);
    const isUsual = !Board.from(points.rules, setup, false).isSetUp;
    const swap =
      (transcript.swap !== false && isUsual) || moves.slice(0, 2).some((n) => isSwap(n.move));
    this.start = Board.from(points.rules, setup, swap);
    this.opening = new Set(opening);
    this.lastSetup = opening.findLast((node) => setsUp(node, sgf));
  }

  /** Returns the board at the main line's end. */
  read() {
    const waiting = [];
    const { board } = this.#readLine(this.root, { board: this.start, made: 0 }, waiting);
    while (waiting.length) this.#readLine(...waiting.pop(), waiting);
    return board;
  }

  notices() {
    const which = this.mirrorsFirst ? "the first move is" : "later moves are";
    const swap =
      "The record's swap changes the first stone's colour. Here the players change seats instead, " +
      `so the colours are exchanged${this.mirrors ? ` and ${which} mirrored` : ""}.`;
    const stopped =
      `Variations that cannot be played to their end (${this.#problems.length}) are kept as they ` +
      `are written. One stops at ${this.#problems[0]}.`;
    return [
      this.hasHandicap && this.sgf.handicaps.NOTICE,
      this.swapsPieces && swap,
      this.#problems.length && stopped,
    ].filter(Boolean);
  }

  #closes({ move }) {
    return (
      isLoss(move) || (this.points.isPass(move) && !this.points.rules.moveNames.includes(PASS))
    );
  }

  /** It changes the position with which the game begins, which need not be empty. */
  #setUp(opening) {
    const areas = opening.flatMap((node) => areasOf(node, this.sgf));
    if (areas.length > MAX_SETUP) throw new Error(`the SGF sets up more than ${MAX_SETUP} stones`);
    const stones = Board.from(this.points.rules, null, false).stones();
    const ordered = opening.flatMap(({ properties }) => properties.OR ?? []).slice(0, MAX_SETUP);
    let order;
    try {
      order = ordered.flatMap((area) => this.points.namesIn(area, this.mirrorsFirst));
      for (const [area, colour] of areas) {
        for (const name of this.points.namesIn(area, this.mirrorsFirst)) stones[name] = colour;
      }
    } catch (error) {
      throw new Error(`a set-up stone is misplaced: ${error.message}`);
    }
    const held = (colour) => Object.keys(stones).filter((name) => stones[name] === colour);
    return {
      black: held("black"),
      white: held("white"),
      grey: held("grey"),
      order,
      turn: this.turn,
    };
  }

  /** Programs mix the two names of swap up, so the next move's colour has the last word. */
  #recolours(node) {
    if (!isSwap(node.move)) return false;
    const following = node.line().find((later) => later !== node && later.move);
    if (following?.colour && !this.#closes(following)) return following.colour === this.turn;
    const { swapRecolours, swapKind } = this.transcript;
    return (
      swapRecolours ?? (node.move === SWAP ? swapKind === "pieces" : node.move === SWAP_PIECES)
    );
  }

  /** The variations that leave it join `waiting`. Returns the place at its end. */
  #readLine(first, place, waiting) {
    const [nodes, isMain] = [first.line(), first === this.root];
    const last = nodes.findLastIndex((node) => node.move && !this.#closes(node));
    const setUpAt = isMain ? nodes.indexOf(this.lastSetup) : -1;
    nodes.forEach((node, index) => {
      try {
        place = this.#readNode(node, place, index > last);
      } catch (error) {
        const where = `move ${place.made + 1}: ${error.message}`;
        if (isMain) throw error instanceof IllegalMove ? new IllegalMove(where) : error;
        node.problem = error.message;
        this.#problems.push(where);
        this.#keepUnplayed(node, place);
        place = { ...place, board: null };
      }
      for (const child of node.children.slice(1)) {
        waiting.push([child, index < setUpAt ? BEFORE_SETUP : place]);
      }
    });
    return place;
  }

  /** Throws, with the node as it was, if it cannot be played. */
  #readNode(node, place, isClosing) {
    if (place === BEFORE_SETUP) throw new Error("it does not begin from the game's first position");
    const { board, made } = place;
    if (board && !this.opening.has(node) && setsUp(node, this.sgf)) {
      const rule = "that is possible only before the game's first move";
      throw new Error(`stones are added or removed by hand after move ${made}; ${rule}`);
    }
    if (!board || !node.move || isClosing) {
      this.#keepUnplayed(node, place);
      return place;
    }
    if (isLoss(node.move)) throw new IllegalMove("a player resigns, but more moves follow");
    const move = isSwap(node.move) ? SWAP : this.points.name(node.move, this.#isMirrored(place));
    if (move !== SWAP && this.#colour(node, place) !== board.turn && !board.isOver) {
      throw new IllegalMove(`${move} is illegal: ${node.colour} plays it out of turn`);
    }
    const isRecoloured = move === SWAP ? this.#recolours(node) : place.isRecoloured;
    if (isRecoloured && this.mirrors && !board.rules.naming.hasCoordinates) {
      throw new IllegalMove("this swap changes the stone's colour, and cannot mirror it here");
    }
    const after = { board: board.after(move), made: made + 1, isRecoloured };
    Object.assign(node, { move: after.board.moves.at(-1), colour: board.turn });
    this.#translate(node, after);
    return after;
  }

  #keepUnplayed(node, place) {
    this.#translate(node, place);
    if (!node.move) return;
    const name = this.points.nameOrText(
      this.points.isPass(node.move) ? PASS : node.move,
      this.#isMirrored(place),
    );
    node.set(initial(this.#colour(node, place)), name);
    node.move = node.colour = null;
  }

  #colour({ colour }, { board, isRecoloured }) {
    if (!colour) return board?.turn ?? this.turn;
    return isRecoloured ? other(colour) : colour;
  }

  #isMirrored({ isRecoloured }) {
    return this.mirrorsFirst !== Boolean(isRecoloured && this.mirrors);
  }

  /** Marks and labels go where the stones go. */
  #translate(node, place) {
    const rename = (written) => this.points.nameOrText(written, this.#isMirrored(place));
    node.renamePoints(this.sgf.pointProperties, rename);
    if (!place.isRecoloured) return;
    const exchanged = Object.entries(node.properties).map(([n, values]) => [
      this.sgf.otherColours[n] ?? n,
      values,
    ]);
    node.properties = Object.fromEntries(exchanged);
    if (turnAt(node)) node.set("PL", initial(other(turnAt(node))));
  }
}
