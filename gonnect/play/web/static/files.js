// Opening and saving games.

import { tell } from "./actions.js";
import { ask, upload } from "./api.js";
import { begin, settleDraft } from "./games.js";
import { fromRecord, toRecord } from "./record.js";
import { played, state } from "./state.js";
import { html } from "./view/dom.js";
import { count, today } from "./view/words.js";

/**
 * `source` is a file or pasted text; `options` may give the `size`, `lettering` and `number`.
 * Of a file with several games and no `number`, it opens none and returns their list.
 */
export async function openGame(source, options = {}) {
  const file = new Blob([source]);
  const { game, max_record_bytes: limit } = state.config;
  if (file.size > limit)
    throw new Error(`The record is over ${limit / 1e6} MB, which is the limit`);
  const { games, record, geometry, notices } = await upload(file, { game, ...options });
  if (games) return games;
  await begin(fromRecord(record), geometry);
  tell([`Opened a game of ${count(played().length - 1, "move")}.`, ...notices].join(" "));
}

export async function saveGame() {
  await settleDraft();
  const record = toRecord(state.game);
  const { sgf } = await ask("write", { game: record });
  const download = `${record.game}-${today()}.sgf`;
  const href = URL.createObjectURL(new Blob([sgf], { type: "application/x-go-sgf" }));
  html("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  tell(`Saved to your downloads as ${download}`);
}
