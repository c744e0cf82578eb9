// SGF's grammar, with the common slips forgiven.

import { COLOURS, Node, action, damaged, isSwap, regex, squeezed } from "../nodes.js";
import { transcribe } from "./dialects.js";

const WIDTH = 79;
const TOKEN = /\s*(?:\[([^\\\]]*(?:\\.[^\\\]]*)*)\]|([A-Za-z]{1,64})|([;()]))/sy;
const BRACKET = /\[[^\\\]]*(?:\\.[^\\\]]*)*\]?|[()]/gs;
const WITH_A_MOVE = ["C", "BM", "DO", "IT", "TE", "BL", "WL", "OB", "OW", "MN", "KO"];

/** The games of a collection, found as in sgf.py. There are none if the text is not SGF. */
export function* readSgf(source, tables) {
  const { OPENING, ROOT, ROOT_ON_A_LINE, STRAY, HEADER, TELLING, CUT_SHORT } = tables.sgf;
  const text = /^\s*;\s*[A-Za-z]{1,64}\s*\[/.test(source) ? `(${source})` : source;
  const isPlain = /^\s*\(\s*;/.test(text);
  const find = (pattern, from) => {
    const found = Object.assign(regex(pattern, "g"), { lastIndex: from }).exec(text);
    return found?.index ?? text.length;
  };
  const strayIn = (from, to) => {
    const at = text.slice(from, to).search(regex(STRAY));
    return at < 0 ? null : () => damage(text, from + at, ", which is outside the game's brackets");
  };
  let [start, limit] = [find(OPENING, 0), 0];
  if (start === text.length || !(isPlain || regex(TELLING).test(text))) return;
  if (strayIn(0, start)) yield strayIn(0, start);
  while (start < text.length) {
    if (limit <= start) limit = find(ROOT_ON_A_LINE, start);
    const [from, [end, isClosed]] = [
      start,
      endOfGame(text.slice(0, limit), start, regex(ROOT, "y")),
    ];
    start = find(OPENING, end);
    const stray = strayIn(end, start);
    const isWhole = !stray || regex(HEADER).test(text.slice(end, start));
    if (isWhole && (isPlain || regex(TELLING).test(text.slice(from, end))))
      yield isClosed ? () => transcribe(parseGame(text, from), tables) : damaged(CUT_SHORT);
    if (stray) yield stray;
  }
}

/** And whether it is closed, which it is not if another game's root comes first. */
function endOfGame(text, start, root) {
  let depth = 0;
  BRACKET.lastIndex = start;
  for (let found; (found = BRACKET.exec(text)); ) {
    root.lastIndex = BRACKET.lastIndex;
    if (found[0] === "(" && depth++ && root.test(text)) return [found.index, false];
    if (found[0] === ")" && !--depth) return [BRACKET.lastIndex, true];
  }
  return [text.length, false];
}

function damage(text, place, how = "") {
  const line = text.slice(0, place).split("\n").length;
  throw new Error(
    `the SGF is damaged on line ${line}, at '${text.slice(place, place + 20)}'${how}`,
  );
}

function parseGame(text, start) {
  const [holder, forks] = [new Node(), []];
  let [last, raw, name] = [holder, null, null];
  TOKEN.lastIndex = start;
  do {
    const place = TOKEN.lastIndex;
    const [token, value, word, delimiter] = TOKEN.exec(text) ?? [];
    const lacksValue = name && !raw[name].length;
    if (!token || (value === undefined ? lacksValue : !name)) damage(text, place);
    if (value !== undefined) raw[name].push(unescaped(value));
    else if (word) {
      name = word.replace(/[a-z]/g, "") || word.toUpperCase(); // In `SiZe`, the capitals count.
      (raw ??= {})[name] ??= [];
    } else {
      for (const node of raw ? nodesOf(raw, last === holder) : []) last = last.add(node);
      [raw, name] = [delimiter === ";" ? {} : null, null];
      if (delimiter === "(") forks.push(last);
      if (delimiter === ")") last = forks.pop();
    }
  } while (forks.length);
  return holder.children[0];
}

const plain = (text) => text.replace(/\n\r|\r\n?/g, "\n").replace(/[\t\f\v]/g, " ");
const unescaped = (value) => plain(value).replace(/\\(?:\n|(.))/gs, "$1");
const escaped = (text) => plain(text).replace(/[\\\]]/g, "\\$&");

/** One for each move: there should be one at most, but semicolons get left out. */
function nodesOf(raw, isRoot) {
  const node = new Node(null, null, raw);
  const moves = Object.keys(raw)
    .filter((name) => name in COLOURS)
    .flatMap((name) => raw[name].map(squeezed).map((m) => new Node(action(m) ?? m, COLOURS[name])));
  for (const name in COLOURS) node.set(name, null);
  if (!moves.length && isSwap(action(node.text("N")))) {
    moves.push(new Node(action(node.text("N"))));
    node.set("N", null);
  }
  if (!moves.length) return [node];
  for (const [name, values] of Object.entries(node.properties)) {
    if (isRoot && !WITH_A_MOVE.includes(name)) continue;
    moves.at(-1).properties[name] = values;
    node.set(name, null);
  }
  return isRoot ? [node, ...moves] : moves;
}

/** The text of nodes that hold properties alone. */
export function serialise(root) {
  const [pieces, waiting] = [[], [")", root, "("]];
  while (waiting.length) {
    const item = waiting.pop();
    if (typeof item === "string") {
      pieces.push(item);
      continue;
    }
    const names = Object.keys(item.properties).sort();
    names.sort((a, b) => (b === "FF") - (a === "FF"));
    const values = (name) => item.properties[name].map((value) => `[${escaped(value)}]`).join("");
    pieces.push(";", ...names.map((name) => name + values(name)));
    if (item.children.length === 1) waiting.push(item.children[0]);
    else for (const child of [...item.children].reverse()) waiting.push(")", child, "(");
  }
  const lines = [""];
  for (const piece of pieces) {
    if (lines.at(-1).length + piece.length > WIDTH) lines.push("");
    lines[lines.length - 1] += piece;
  }
  return `${lines.join("\n")}\n`;
}
