// Links that hold a whole game, and TwixT's T1 files: see links.py and t1.py.

import { gameCalled } from "../game-names.js";
import { Node, damaged, lineOf, lookUp, regex } from "../nodes.js";
import { LETTERS, STANDARD } from "../points.js";
import { exchangePlayers } from "../results.js";

const unescaped = (link) =>
  link.replace(/%([0-7][\da-f])/gi, (_, code) => String.fromCharCode(Number(`0x${code}`)));
const oneSize = (board) =>
  new Error(`the link's board is '${board.slice(0, 20)}', but it must have one size`);

export function readLinks(text, sgf) {
  const { ANY_LINK, THEIRS, OURS, POINT, MORE_MOVES, BROKEN, MAX_LENGTH } = sgf.links;
  const written = [...text.matchAll(regex(ANY_LINK, "g"))];
  const links = written.map(([link]) => unescaped(link).replace(/[.,;!)\]}]{1,9}$/, ""));
  const games = links.map((link) => regex(THEIRS).exec(link) ?? regex(OURS).exec(link));
  const points = text.replace(regex(ANY_LINK, "g"), " ").match(regex(POINT, "g")) ?? [];
  if (points.length > games.filter(Boolean).length) return [];
  return games.map((found, place) => {
    if (links[place].length > MAX_LENGTH) return damaged("the link is too long");
    const lastIndex = written[place].index + written[place][0].length;
    if (found && Object.assign(regex(MORE_MOVES, "y"), { lastIndex }).test(text))
      return damaged(BROKEN);
    if (found) return () => (found[0][0] === "#" ? ours : theirs)(found, sgf);
    const advice = "save the game from its site, and open that file";
    return damaged(`the link holds no moves, and nothing is fetched; ${advice}`);
  });
}

function ours([, fragment], sgf) {
  const fields = Object.fromEntries(fragment.split("&").map((part) => part.split("=")));
  const { size = "", game = "", moves = "", swap = "", turn } = fields;
  if (!/^\d{0,4}$/.test(size)) throw oneSize(size);
  const root = lineOf(moves.toLowerCase().split(",").filter(Boolean));
  const stones = Object.entries(sgf.links.SETUP).filter(
    ([, colour]) => fields[colour] !== undefined,
  );
  const isBare = stones.length > 0 || turn !== undefined;
  for (const [name, colour] of stones) root.properties[name] = fields[colour].split(",");
  if (isBare) root.set("PL", (turn || "b")[0].toUpperCase());
  const board = { game: gameCalled(game, sgf) ?? game.slice(0, 30), size: Number(size) || null };
  return { root, ...board, isBare, swap: swap !== "no", lettering: STANDARD, swapKind: "sides" };
}

function theirs([, game = "hex", fragment], { links }) {
  const [board, ...parts] = fragment.split(",");
  const [isSound, size, height = size] = regex(links.BOARD).exec(board) ?? [];
  if (isSound === undefined || height !== size) throw oneSize(board);
  const transcript = { root: new Node(), game: game.toLowerCase(), size: Number(size) || null };
  if (transcript.game === "hex")
    Object.assign(transcript, { lettering: STANDARD, usualSize: links.HEXWORLD_SIZE });
  let last = transcript.root;
  for (const [word, stray] of parts.join("").matchAll(regex(links.MOVE, "g"))) {
    if (stray) throw new Error(`the link has '${stray}' where a move should be`);
    const known = lookUp(links.ACTIONS, word) ?? lookUp(links.ACTIONS, word.toLowerCase());
    last = last.add(new Node(...(known ?? [word.toLowerCase()])));
  }
  if (last === transcript.root) throw new Error(links.NO_MOVES);
  return transcript;
}

export function readT1(text, { t1 }) {
  const games = [...text.matchAll(regex(t1.SETTINGS, "g"))];
  return games.map((found, place) => () => {
    const [settings, , first, second, rows, columns, , , opener, letters, pie] = found;
    if (rows !== columns)
      throw new Error(`the board is ${columns}x${rows}, but it must have one size`);
    const moves = text.slice(found.index + settings.length, games[place + 1]?.index);
    const isTurned = (opener === "2") !== /h/i.test(letters);
    const turned = (_, letter, row) => (LETTERS[row - 1] ?? "?") + (LETTERS.indexOf(letter) + 1);
    const words = moves.toLowerCase().replace(/#.*/g, "").match(/\S+/g) ?? [];
    const root = lineOf(
      words.map((word) => (isTurned ? word.replace(/^([a-z])(\d+)$/, turned) : word)),
    );
    root.set("PB", first.trim());
    root.set("PW", second.trim());
    if (opener === "2") exchangePlayers(root);
    const rules = { game: "twixt", otherRules: "twixt-boxed", size: Number(rows) };
    return { root, ...rules, swap: /y/i.test(pie), swapKind: "pieces" };
  });
}
