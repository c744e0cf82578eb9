// Starts the page, and draws it whenever the state changes.

import { cancel, complain, onChange, refresh } from "./actions.js";
import { configOf } from "./api.js";
import { newGame, takeUp } from "./games.js";
import { follow, showAddress } from "./link.js";
import { state } from "./state.js";
import { recall, store } from "./storage.js";
import { analyse, review } from "./study.js";
import { drawBoard } from "./view/board/board.js";
import { focusBoard } from "./view/board/points.js";
import { drawBranches, wireBranches } from "./view/branches.js";
import { wireNewGame } from "./view/dialogs/new-game.js";
import { wireOpen } from "./view/dialogs/open.js";
import { wireRules } from "./view/dialogs/rules.js";
import { $, dropStrayClicks, setText } from "./view/dom.js";
import { drawGraph, wireGraph } from "./view/graph.js";
import { drawLines, wireLines } from "./view/lines.js";
import { drawMoves, wireMoves } from "./view/moves.js";
import { drawPanel, wirePanel } from "./view/panel.js";
import { drawQuiz, wireQuiz } from "./view/quiz.js";

// Each key presses a button, and so does nothing while that button is unavailable.
const KEYS = {
  ArrowLeft: "back",
  ",": "back",
  ArrowRight: "forward",
  ".": "forward",
  Home: "first",
  End: "last",
  "?": "hint",
};
const WIRES = [wireNewGame, wireOpen, wireRules, wirePanel, wireLines, wireGraph, wireMoves];
WIRES.push(wireBranches, wireQuiz, wireChances, wireClosing, dropStrayClicks);
const DRAWS = [drawBoard, drawPanel, drawQuiz, drawLines, drawGraph, drawBranches, drawMoves];

function changed(signal) {
  state.unkept = store();
  showAddress();
  const focused = document.querySelector("#side :focus-visible");
  for (const draw of DRAWS) draw();
  if (focused?.closest("[hidden]")) focusBoard();
  if (signal) analyse(signal).catch(complain);
  if (signal || !state.notice?.problem) review();
}

function onKey(event) {
  const { key, target } = event;
  const isTyping = target.matches("select, [type=radio]") && key.length > 1;
  if (event.defaultPrevented || event.altKey || isTyping || state.game.draft) return;
  if (document.querySelector("dialog[open]")) return;
  if (key === "Escape" && state.begun) return cancel();
  const id = event.ctrlKey || event.metaKey ? key === "z" && "undo" : KEYS[key];
  if (!id) return;
  event.preventDefault();
  $(id).click();
}

function wireChances() {
  $("chances").open = state.showChances;
  $("chances").addEventListener("toggle", () => {
    state.showChances = $("chances").open;
    if (state.game) refresh();
  });
}

function wireClosing() {
  for (const button of document.querySelectorAll("[data-close]")) {
    button.addEventListener("click", () => button.closest("dialog").close());
  }
}

async function start() {
  state.config = await configOf();
  const { game, size, swap, levels } = state.config;
  const stored = recall(state.config);
  const usual = { game, size, swap, level: levels[0].key, colour: "black", handicap: 0 };
  state.choices = { ...usual, ...state.choices };
  onChange(changed);
  for (const wire of WIRES) wire();
  // A stored game that this engine cannot play stays among the earlier ones.
  const goOn = () => (stored ? takeUp(stored).catch(() => newGame(usual)) : newGame(usual));
  // After a reload, the stored game has all that its address has, and more.
  const isBack = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
  const isLink = location.hash && !(isBack && state.earlier.length);
  if (isLink) await follow(location.hash).catch((error) => goOn().then(() => complain(error)));
  else await goOn();
  addEventListener("hashchange", () => location.hash && follow(location.hash).catch(complain));
  document.addEventListener("keydown", onKey);
}

start().catch((error) => {
  setText($("headline"), "The page could not start");
  setText($("detail"), error.message);
});
