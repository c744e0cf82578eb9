// Keeping a tab's games through a reload.

import { setupOf } from "./record.js";
import { state } from "./state.js";
import { add, root } from "./tree.js";
import { recordedNames } from "./view/words.js";

const KEY = "gonnect";
const EARLIER_KEY = "gonnect.earlier";
const VERSION = 2;

let served = null; // The game that the engine starts with.
let stored = { earlier: null, isWhole: true };

function write(key, value) {
  try {
    sessionStorage.setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

function read(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key));
  } catch {
    return null;
  }
}

/** What the browser has no room for, in words; or null. The game on show comes first. */
export function store() {
  const { game, earlier, choices, showChances, showOwnership } = state;
  const kept = { game, choices, showChances, showOwnership };
  if (earlier !== stored.earlier) stored = { earlier, isWhole: write(EARLIER_KEY, earlier) };
  if (write(KEY, { version: VERSION, served, kept }))
    return stored.isWhole ? null : "earlier games";
  if (!write(EARLIER_KEY, [])) return "this game";
  const fits = write(KEY, { version: VERSION, served, kept });
  stored.isWhole = !fits && write(EARLIER_KEY, earlier);
  return fits ? "earlier games" : "this game";
}

/** Puts all stored games among the earlier ones. Returns the one to go on with, if any. */
export function recall(config) {
  served = config.game;
  const found = read(KEY);
  if (![1, VERSION].includes(found?.version)) return null;
  const { game, previous, ...settings } = found.kept;
  const games = [game, previous ?? [], read(EARLIER_KEY) ?? []].flat();
  if (found.version === 1) for (const each of [game, previous]) if (each) upgrade(each, config);
  Object.assign(state, settings, { earlier: games });
  return [found.served, game.tree.start.game].includes(served) ? game : null;
}

/** The first version kept a node's comment, mark and result in fields of their own. */
function upgrade(game, config) {
  const { tree, details, seated, you, level } = game;
  const marks = { doubtful: { DO: [""] }, mistake: { BM: ["1"] }, blunder: { BM: ["2"] } };
  for (const node of Object.values(tree.nodes)) {
    const { comment, mark, resigned, result } = node;
    node.properties = { ...(comment && { C: [comment] }), ...marks[mark] };
    node.isRecorded = Boolean(details);
    delete node.resigned;
    if (node.ending || !(resigned || result)) continue;
    delete node.result;
    const fields = { resigned, result, closes: true, isImplied: true, isRecorded: node.isRecorded };
    const { id } = add(tree, node.id, fields);
    node.children.unshift(node.children.pop());
    if (tree.at === node.id) tree.at = node.next = id;
  }
  const facts = Object.entries(details ?? {}).map(([name, text]) => [name, [text]]);
  Object.assign(root(tree).properties, Object.fromEntries(facts), setupOf(tree.start));
  delete tree.geometry;
  if (!seated) return;
  game.choices = { ...tree.start, colour: you ?? "both", handicap: 0 };
  game.names = recordedNames(
    you,
    config.levels.find(({ key }) => key === level),
  );
}
