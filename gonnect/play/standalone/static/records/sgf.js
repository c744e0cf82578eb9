// SGF's grammar, with the common slips forgiven.

import { COLOURS, Node, action, isSwap, squeezed } from "./nodes.js";

const MAX_DELIMITERS = 500_000;
const WIDTH = 79;
const START = /\(\s*(?:;\s*)*[A-Za-z]{1,64}\s*\[|\(\s*;[\s;]*[()]|^\s*;\s*[A-Za-z]{1,64}\s*\[/;
const TOKEN = /\s*(?:\[([^\\\]]*(?:\\.[^\\\]]*)*)\]|([A-Za-z]{1,64})|([;()]))/sy;
const STRAY = /;\s*[A-Z]{1,2}\s*\[|\b(?:A?[BW]|Black|White)\s*\[[\w: -]{0,12}\]/;
// Brackets and semicolons are common in other text, but these properties are not.
const TELLING = /\b(?:FF|GM|SZ|PB|PW|AB|AW|B|W|SiZe|GaMe|Black|White)\s*\[/i;
const WITH_A_MOVE = ["C", "BM", "DO", "IT", "TE", "BL", "WL", "OB", "OW", "MN", "KO"];

/** The root of each game. There are none if the text is not SGF. */
export function parseSgf(source) {
  const text = /^\s*;/.test(source) ? `(${source})` : source;
  if (!START.test(text) || !(/^\s*\(\s*;/.test(text) || TELLING.test(text))) return [];
  if (text.replace(/[^(;[]+/g, "").length > MAX_DELIMITERS) {
    throw new Error(
      `the SGF has more than ${MAX_DELIMITERS.toLocaleString("en")} brackets and semicolons`,
    );
  }
  const games = [];
  for (let end = 0; ; ) {
    const skipped = text.slice(end).search(/\(\s*(?:;|[A-Za-z]{1,64}\s*\[)/);
    const stray = text.slice(end, skipped < 0 ? undefined : end + skipped).search(STRAY);
    if (stray >= 0) throw damage(text, end + stray, ", which is outside the game's brackets");
    if (skipped < 0) return games;
    const game = parseGame(text, end + skipped);
    games.push(game.root);
    end = game.end;
  }
}

function damage(text, place, how = "") {
  const line = text.slice(0, place).split("\n").length;
  return new Error(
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
    if (!token && !text.slice(place).trim()) {
      throw new Error("the SGF is cut short: a closing bracket is missing");
    }
    const lacksValue = name && !raw[name].length;
    if (!token || (value === undefined ? lacksValue : !name)) throw damage(text, place);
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
  return { root: holder.children[0], end: TOKEN.lastIndex };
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
