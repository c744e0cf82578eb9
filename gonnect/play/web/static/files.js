// Opening and saving games, and opening puzzles.

import { tell } from "./actions.js";
import { ask, upload } from "./api.js";
import { begin, settleDraft } from "./games.js";
import { puzzleIn } from "./quiz.js";
import { fromRecord, toRecord } from "./record.js";
import { played, state } from "./state.js";
import { html } from "./view/dom.js";
import { count, today } from "./view/words.js";

/**
 * `source` is a file or pasted text; `options` may give its `size`, `lettering` and `swap_kind`.
 * Where more must be known, nothing is opened, and the answer says what: the `number` of one of its
 * `games`, or which game to `assume` if it `is_unnamed`.
 */
export async function openGame(source, options = {}) {
  const file = new Blob([source]);
  const limit = state.config.max_record_bytes;
  if (file.size > limit)
    throw new Error(`The record is over ${limit / 1e6} MB, which is the limit`);
  const answer = await read(file, options);
  const { games, record, geometry, notices } = answer;
  const first =
    games && !games[0].problem
      ? await read(file, { ...options, number: 1 }).catch(() => ({}))
      : answer;
  if (first.record && puzzleIn(fromRecord(first.record).tree)) {
    // As text, the bytes can be stored, and the next puzzle opened after a reload.
    const text = Array.from(new Uint8Array(await file.arrayBuffer()), (b) =>
      String.fromCharCode(b),
    );
    return pose(first, { file: text.join(""), number: 1, count: games?.length ?? 1 });
  }
  if (!record) return answer;
  await begin(fromRecord(record), geometry);
  const what = `${state.config.about.title}, of ${count(played().length - 1, "move")}`;
  tell([`Opened a game of ${what}.`, ...notices].join(" "));
}

const read = (file, options) => upload(file, { game: state.config.game, ...options });

export async function nextPuzzle() {
  const { quiz } = state.game;
  const file = new Blob([Uint8Array.from(quiz.file, (byte) => byte.charCodeAt(0))]);
  const number = ++quiz.number; // One that cannot be opened is passed over by the next press.
  await pose(await read(file, { number, assume: state.config.game }), quiz);
}

async function pose({ record, geometry }, { file, number, count }) {
  const game = fromRecord(record);
  const puzzle = puzzleIn(game.tree);
  if (!puzzle) throw new Error(`Game ${number} of the file is not a puzzle`);
  game.tree.at = puzzle.at;
  await begin({ ...game, quiz: { ...puzzle, isOpen: true, file, number, count } }, geometry);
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
