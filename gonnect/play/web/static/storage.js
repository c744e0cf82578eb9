// Keeping a tab's games through a reload.

import { state } from "./state.js";

/** A site's pages share their storage, and so do the frames of one tab. */
function placeOf(frame) {
  if (frame === frame.parent) return location.pathname;
  const siblings = Array.from({ length: frame.parent.length }, (_, at) => frame.parent[at]);
  return `${placeOf(frame.parent)} ${siblings.indexOf(frame)}`;
}

const KEY = `gonnect ${placeOf(window)}`;
const EARLIER_KEY = `${KEY} earlier`;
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
  const { game, earlier, choices, run, showChances, showOwnership } = state;
  const kept = { game, choices, run, showChances, showOwnership };
  const all = { version: VERSION, served, kept };
  if (earlier !== stored.earlier) stored = { earlier, isWhole: write(EARLIER_KEY, earlier) };
  if (write(KEY, all)) return stored.isWhole ? null : "earlier games";
  if (!write(EARLIER_KEY, [])) return "this game";
  const fits = write(KEY, all);
  stored.isWhole = !fits && write(EARLIER_KEY, earlier);
  return fits ? "earlier games" : "this game";
}

/** Puts all stored games among the earlier ones. Returns the one to go on with, if any. */
export function recall(config) {
  served = config.game;
  const found = read(KEY);
  if (found?.version !== VERSION) return null;
  const { game, ...settings } = found.kept;
  const games = [game, ...(read(EARLIER_KEY) ?? [])];
  Object.assign(state, settings, { earlier: games });
  return [found.served, game.tree.start.game].includes(served) ? game : null;
}
