// What an SGF tree says of its game, and of the program whose habits it has.

import { gameCalled } from "../game-names.js";
import { PASS, action, isSwap, other, regex, squeezed } from "../nodes.js";
import { ABSTRACT_PLAY } from "../points.js";
import { exchangePlayers } from "../results.js";

const GO = "go";
const eventsGame = (root, sgf) => regex(sgf.sgf_dialects.EVENT, "y").exec(root.text("EV"))?.[1];

/** A transcript has the fields of transcript.py. */
export function transcribe(root, sgf) {
  if (isFromLittleGolem(root, null, sgf)) readRedMoves(root);
  const transcript = {
    root,
    size: sizeIn(root.text("SZ")),
    isSgf: true,
    notices: doubts(root, sgf),
  };
  const [rules, first] = [root.text("RU").toLowerCase(), root.line().find(({ move }) => move)];
  let game = namedGame(root, sgf);
  let opensAsWhite = false;
  if (game !== GO && rules.startsWith(game))
    Object.assign(transcript, { namesStarters: false, swapKind: "sides" });
  else if (isFromLittleGolem(root, first, sgf)) {
    if (game === GO) game = golemsGame(root, first, sgf);
    Object.assign(transcript, {
      lettering: ABSTRACT_PLAY,
      swapRecolours: true,
      swapMirrors: false,
    });
    opensAsWhite = true;
  } else if (sgf.whiteOpens.includes(root.text("GM"))) {
    transcript.notices.push(
      `GM[${root.text("GM")}] is read by our rules, with the opener as Black.`,
    );
    if (first?.colour === "white") exchangeSides(root, sgf);
    opensAsWhite = true;
  } else if (/^morat/i.test(root.text("AP"))) opensAsWhite = true;
  else if (root.text("GM").toLowerCase() === "havannah") transcript.swapMirrors = false;
  else if (`${root.text("US")} ${root.text("GC")}`.includes("twogtp.py")) {
    Object.assign(transcript, { namesStarters: true, swapRecolours: false });
  } else if (/^HexGui:0\.\d\b/.test(root.text("AP"))) transcript.swapRecolours = false;
  if (opensAsWhite && first?.colour === "white") {
    for (const [, node] of root.rows()) node.colour &&= other(node.colour);
  }
  transcript.game = game === GO ? null : game;
  transcript.usualSize = game === GO || root.text("GM") === "1" ? 19 : null;
  transcript.swap =
    !rules.includes(sgf.noSwap) && !sgf.sgf_dialects.NO_SWAP_HANDICAPS.includes(root.text("HA"));
  for (const name of sgf.header) root.set(name, null);
  const parts = root
    .text("RU")
    .split(",")
    .map((part) => part.trim());
  const isSaid = (part) =>
    ["", game, sgf.noSwap].includes(gameCalled(part, sgf) === game ? game : part.toLowerCase());
  root.set("RU", parts.filter((part) => !isSaid(part)).join(", "));
  return transcript;
}

export function sizeIn(text) {
  const found = /^(\d{1,4})(?:\s*[:x×]\s*\1)?\D*$/i.exec(text);
  if (text && !found)
    throw new Error(`the board's size is '${text.slice(0, 20)}', but it must be one whole number`);
  return found ? Number(found[1]) : null;
}

/** A game that has no number is recorded as Go, or as one that it is named after, and in RU. */
function namedGame(root, sgf) {
  const number = root.text("GM").toLowerCase() || "1";
  const name = /^\d+$/.test(number)
    ? (sgf.gameNumbers[Number(number)] ?? `game GM[${number}]`)
    : (gameCalled(number, sgf) ?? number.slice(0, 30));
  const [rules] = root.text("RU").split(",");
  const [word] = rules.split(/[^\w-]/, 1);
  const spellings = [rules, word, word.split("-")[0]];
  const named = spellings.map((each) => gameCalled(each, sgf)).find(Boolean) ?? name;
  return [GO, ...named.split("-")].includes(name) ? named : name;
}

function isFromLittleGolem(root, first, sgf) {
  if (/littlegolem/i.test(root.text("SO")) || root.text("RU") === "LG") return true;
  const isBare = !root.text("GM") && first?.colour === "white";
  return isBare && gameCalled(eventsGame(root, sgf) ?? "", sgf);
}

/** The event names it. A casual game has none, but that site writes three games in their own ways. */
function golemsGame(root, first, sgf) {
  if (eventsGame(root, sgf)) return eventsGame(root, sgf);
  if (root.text("RU") === "LG") return "havannah";
  if (first?.colour !== "white" || ["AB", "HA", "KM"].some((name) => name in root.properties))
    return sgf.sgf_dialects.GOLEMS_TWIXT_SIZES.includes(root.text("SZ")) ? "twixt" : GO;
  return /\d/.test(first.move) ? "havannah" : "hex";
}

/** All but the moves' colours. */
function exchangeSides(root, { otherColours }) {
  exchangePlayers(root);
  for (const [, node] of root.rows()) {
    const entries = Object.entries(node.properties);
    node.properties = Object.fromEntries(
      entries.map(([n, values]) => [otherColours[n] ?? n, values]),
    );
  }
}

/** In some games Little Golem's second player is red. An offer of a draw follows its move. */
function readRedMoves(root) {
  for (const [, node] of root.rows()) {
    if (node !== root && !node.move && node.properties.R) {
      const move = squeezed(node.text("R"));
      Object.assign(node, { move: action(move) ?? move, colour: "white" });
      node.set("R", null);
    }
    node.move &&= node.move.replace(/\|draw$/, "");
  }
}

/** Signs of a lost move, or of lost stones, in a file that is still good SGF. */
function doubts(root, { pointProperties, steps }) {
  const turn = new RegExp(`^(?:[a-z]{2}|(?:(?:${steps}),?)+)$`, "i");
  const [found, line] = [[], root.line()];
  for (const node of line) {
    if (!isSwap(node.move) && isSwap(action(node.text("N").split(";")[0]))) {
      found.push("A move is named swap, but is another: a semicolon or bracket may be missing.");
    }
    for (const [name, values] of Object.entries(node.properties)) {
      const isStray =
        node !== root && !node.move && ![...pointProperties, "C", "N", "PL"].includes(name);
      if (isStray && values[0] && (turn.test(values[0]) || action(values[0]))) {
        found.push(`${name}[${values[0].slice(0, 20)}] looks like a move, but is not one.`);
      } else if (/;\s*[BW]\[[\w*,-]{0,12}$/.test(values.at(-1).slice(-40))) {
        found.push(`A move stands inside ${name}, whose closing bracket may be missing.`);
      }
    }
  }
  if (
    /^([2-9]|[1-9]\d+)$/.test(root.text("HA")) &&
    !line.some((n) => n.properties.AB || n.move === PASS)
  ) {
    found.push("The record has a handicap, but places no stones for it.");
  }
  return found.slice(0, 3);
}
