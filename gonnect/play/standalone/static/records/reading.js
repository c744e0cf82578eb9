// From a file's bytes to its games. `given` is { game, size, lettering, swap_kind }, where `game` is
// the page's: { name, title, rulesFor }. `sgf` holds the tables of record_tables.py.

import { readJson } from "./formats/json.js";
import { readLists } from "./formats/list-games.js";
import { readSgf } from "./formats/sgf.js";
import { readLinks, readT1 } from "./formats/sites.js";
import { isLoss, lookUp } from "./nodes.js";
import { sgfResult, winnerIn } from "./results.js";

const SUMMARY = { black: "PB", white: "PW", result: "RE", date: "DT", event: "EV", name: "GN" };
const USUAL_ENCODING = "windows-1252";

/** Each game of a file, as a function that gives its transcript. */
export function entriesOf(bytes, given, sgf) {
  const [whole, notices] = decoded(bytes);
  const text = whole.replace(/[\ufeff\x1a]/g, "");
  if (!text.trim()) throw new Error("the record is empty");
  let entries = [];
  for (const read of [refuseBinary, readJson, readSgf, readT1, readLinks, readLists]) {
    if (!entries.length) entries = [...read(text, sgf, given)];
  }
  return entries.map((entry) => () => {
    const transcript = withSgfResult(entry(), sgf);
    return { ...transcript, notices: [...notices, ...(transcript.notices ?? [])] };
  });
}

/** The text, and a notice if neither a byte-order mark nor CA gives an encoding other than UTF-8. */
function decoded(bytes) {
  const marked = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2)];
  const declared = /(?<![A-Z])CA\[([\w.-]{1,30})\]/.exec(new TextDecoder().decode(bytes))?.[1];
  // Files are often saved again as UTF-8 under their old CA, so that comes second.
  for (const encoding of [marked ?? "utf-8", declared, declared?.replace("-", "")]) {
    try {
      return [new TextDecoder(encoding, { fatal: true }).decode(bytes), []];
    } catch {
      // It is not in that encoding, or that is none.
    }
  }
  const notice = `The text's encoding is not given; it was read as ${USUAL_ENCODING}.`;
  return [new TextDecoder(USUAL_ENCODING).decode(bytes), [notice]];
}

function refuseBinary(text) {
  if (/\0[^\0]/.test(text.split("[", 1)[0]))
    throw new Error("it is not a text file, so neither SGF nor a list of moves");
  return [];
}

function withSgfResult(transcript, sgf) {
  const { root } = transcript;
  const written = root.fact("RE");
  if (!winnerIn(written) && winnerIn(sgfResult(written))) root.setFact("RE", sgfResult(written));
  const last = root.line().findLast(({ move }) => move);
  const agreed = lookUp(sgf.transcript.AGREEMENTS, last?.move);
  if (agreed) {
    last.move = last.colour = null;
    root.setFact("RE", written || agreed);
  }
  return transcript;
}

/** What a file says of one of its games, which is not played through. */
export function summary(entry, index) {
  try {
    const { root, game = null, size = null } = entry();
    const facts = Object.entries(SUMMARY).map(([key, name]) => [key, root.text(name)]);
    const moves = root.line().filter(({ move }) => move && !isLoss(move)).length;
    return { number: index + 1, game, size, moves, ...Object.fromEntries(facts), problem: null };
  } catch (error) {
    return { number: index + 1, moves: 0, problem: error.message };
  }
}
