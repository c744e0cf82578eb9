// From a file's bytes to a record: its format, its game and its lettering.

import { IllegalMove } from "../engine/board.js";
import { transcribe } from "./dialects.js";
import { readMoveList } from "./move-list.js";
import { isLoss } from "./nodes.js";
import { playThrough } from "./play-through.js";
import { ABSTRACT_PLAY, Points, STANDARD } from "./points.js";
import { sgfResult, winnerIn } from "./results.js";
import { parseSgf } from "./sgf.js";

const ELSEWHERE = "`gonnect serve` opens more kinds, and saves them as SGF";
const LINK_OR_JSON = /hexworld\.org\/|trmph\.com\/|^\s*https?:\S+\s*$|^(?:```\w*)?[\s[]*\{\s*"/i;
const SUMMARY = { black: "PB", white: "PW", result: "RE", date: "DT", event: "EV", name: "GN" };

const title = (name) => name[0].toUpperCase() + name.slice(1);

/** Each game of a file, as a function that gives its transcript. */
export function entriesOf(bytes, sgf, rulesFor) {
  const text = decoded(bytes).replace(/[\ufeff\x1a]/g, "");
  if (!text.trim()) throw new Error("the record is empty");
  const roots = parseSgf(text);
  if (roots.length) return roots.map((root) => () => withSgfResult(transcribe(root, sgf)));
  if (LINK_OR_JSON.test(text))
    throw new Error(`this page reads SGF and lists of moves; ${ELSEWHERE}`);
  return [() => readMoveList(text, sgf, rulesFor)];
}

/** The encoding is what the file says it is, by a byte-order mark or by CA; or else UTF-8. */
function decoded(bytes) {
  const marked = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2)];
  const declared = /(?<![A-Z])CA\[([\w.-]{1,30})\]/.exec(new TextDecoder().decode(bytes))?.[1];
  for (const encoding of [marked ?? "utf-8", declared]) {
    try {
      return new TextDecoder(encoding, { fatal: true }).decode(bytes);
    } catch {
      // Files are often saved again as UTF-8 under their old CA, so that comes second.
    }
  }
  throw new Error(`it is not text in UTF-8, or in an encoding that it names; ${ELSEWHERE}`);
}

function withSgfResult(transcript) {
  for (const node of transcript.root.line()) {
    const result = sgfResult(node.text("RE"));
    if (!winnerIn(node.text("RE")) && winnerIn(result)) node.set("RE", result);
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

/** { root, start, end, notices }. `game` is { name, title, standardSize, rulesFor }. */
export function recordOf(transcript, { size, lettering }, game, sgf) {
  if (transcript.game && transcript.game !== game.name) {
    throw new Error(`this is a record of ${title(transcript.game)}, not of ${game.title}`);
  }
  const given = transcript.size ?? (size || null);
  const rules = game.rulesFor(given ?? transcript.usualSize ?? game.standardSize);
  if (given === null)
    transcript.notices.push(`The record gives no board size, so it is taken as ${rules.size}.`);
  if (!rules.naming.abstractPlay) {
    if (lettering === ABSTRACT_PLAY)
      throw new Error(`Abstract Play's names for the points of ${game.title} are not read`);
    return playThrough(transcript, new Points(rules, STANDARD, sgf), sgf);
  }
  const settled = transcript.lettering ?? lettering;
  if (settled) return playThrough(transcript, new Points(rules, settled, sgf), sgf);
  return inEitherLettering(transcript, rules, sgf);
}

/** A list does not say whether its points are named as ours are, or as at Abstract Play. */
function inEitherLettering(transcript, rules, sgf) {
  const [ours, theirs] = [STANDARD, ABSTRACT_PLAY].map((name) => new Points(rules, name, sgf));
  const moves = transcript.root.line().flatMap(({ move }) => move ?? []);
  const isSame = moves.every((move) => ours.nameOrText(move) === theirs.nameOrText(move));
  if (isSame || (transcript.isSgf && rules.geometry.hexagonal))
    return playThrough(transcript, ours, sgf);
  const [first, second] = [ours, theirs].map((points) => {
    try {
      return playThrough(transcript, points, sgf);
    } catch (error) {
      if (error instanceof IllegalMove) return error;
      throw error;
    }
  });
  if (!first.root && !second.root) throw first;
  if (!second.root) return first;
  const isTheirs = !first.root || (second.end.isOver && !first.end.isOver && !moves.some(isLoss));
  const [record, how] = isTheirs ? [second, "Abstract Play's"] : [first, "our own"];
  record.notices.push(`The points were read in ${how} lettering. Open has a choice of the other.`);
  return record;
}
