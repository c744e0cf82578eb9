// Opening and saving games.

import { replaceGame, tell } from "./actions.js";
import { ask, upload } from "./api.js";
import { html } from "./view/dom.js";
import { afterSwap, other, state } from "./state.js";
import { current, gameOf, line, plant, variations } from "./tree.js";
import { count, level, playerName } from "./view/words.js";

/** `source` is a file or pasted text; `options` may give the `size` and `lettering`. */
export async function openGame(source, options = {}) {
  const body = new Blob([source]);
  const limit = state.config.max_record_bytes;
  if (body.size > limit)
    throw new Error(`The record is over ${limit / 1e6} MB, which is the limit`);
  const record = await upload(body, options);
  const tree = plant(record);
  const end = current(tree);
  const resignation = /^([BW])\+R/i.exec(record.result ?? "");
  if (!end.ending && resignation) end.resigned = /b/i.test(resignation[1]) ? "white" : "black";
  else end.result = record.result;
  const names = {
    [afterSwap("black", [end])]: record.black,
    [afterSwap("white", [end])]: record.white,
  };
  replaceGame({ tree, names, details: record.details });
  tell(
    [`Opened a game of ${count(record.game.moves.length, "move")}.`, ...record.notices].join(" "),
  );
}

/** The line on show becomes the record's main line, and the other branches its variations. */
export async function saveGame() {
  const { tree, details } = state.game;
  const nodes = line(tree);
  const { resigned, result } = nodes.at(-1);
  const { sgf } = await ask("save", {
    game: gameOf(tree, nodes),
    black: recordedName("black", nodes),
    white: recordedName("white", nodes),
    result: resigned ? `${other(resigned)[0].toUpperCase()}+R` : result,
    details: details ?? { DT: today() },
    comments: nodes.map((node) => node.comment ?? ""),
    marks: nodes.map((node) => node.mark ?? ""),
    variations: variations(tree, nodes),
  });
  const download = `${tree.start.game}-${today()}.sgf`;
  const href = URL.createObjectURL(new Blob([sgf], { type: "application/x-go-sgf" }));
  html("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  tell(`Saved to your downloads as ${download}`);
}

function recordedName(colour, nodes) {
  const { you } = state.game;
  if (!you) return playerName(colour, nodes);
  return colour === afterSwap(you, nodes) ? "Human" : `Gonnect Zero (${level().name})`;
}

function today() {
  const now = new Date();
  return new Date(now - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}
