// Starts the page, and draws it whenever the state changes.

import { arrive, complain, newGame, onChange, refresh } from "./actions.js";
import { get } from "./api.js";
import { drawBoard } from "./view/board.js";
import { wireDialogs } from "./view/dialogs.js";
import { $, setText } from "./view/dom.js";
import { drawGraph, wireGraph } from "./view/graph.js";
import { drawLines, wireLines } from "./view/lines.js";
import { drawMoves, wireMoves } from "./view/moves.js";
import { drawPanel, wirePanel } from "./view/panel.js";
import { focusBoard } from "./view/points.js";
import { recall, state, store } from "./state.js";
import { analyse, review } from "./study.js";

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

function changed(signal) {
  if (!store()) {
    state.notice ??= { text: "The browser cannot keep this game, so save it before you reload." };
  }
  const focused = document.querySelector("#turn :focus-visible");
  for (const draw of [drawBoard, drawPanel, drawLines, drawGraph, drawMoves]) draw();
  if (focused?.closest("[hidden]")) focusBoard();
  if (!signal) return;
  analyse(signal).catch(complain);
  review();
}

function onKey(event) {
  const { key, target } = event;
  const isTyping = target.matches("select, input") && key.length > 1;
  if (event.defaultPrevented || event.altKey || isTyping || state.draft) return;
  if (document.querySelector("dialog[open]")) return;
  const id = event.ctrlKey || event.metaKey ? key === "z" && "undo" : KEYS[key];
  if (!id) return;
  event.preventDefault();
  $(id).click();
}

function wireChances() {
  $("chances").open = state.showChances;
  $("chances").addEventListener("toggle", () => {
    state.showChances = $("chances").open;
    if (!state.game) return;
    refresh();
    review();
  });
}

async function start() {
  state.config = await get("api/config");
  setText($("title"), state.config.about.title);
  recall();
  onChange(changed);
  for (const wire of [wireDialogs, wirePanel, wireLines, wireGraph, wireMoves, wireChances]) wire();
  const { size, swap, levels } = state.config;
  if (state.game) arrive();
  else await newGame({ size, swap, level: levels[0].key, colour: "black" });
  document.addEventListener("keydown", onKey);
}

start().catch((error) => {
  setText($("headline"), "The page could not start");
  setText($("detail"), error.message);
});
