// The players, the status, and the controls for the turn at hand.

import * as act from "../actions.js";
import { $, html, onPress, setEnabled, setText } from "./dom.js";
import * as is from "../state.js";
import { here, state } from "../state.js";
import { path } from "../tree.js";
import { capital, detail, headline, level, playerName } from "./words.js";

export function wirePanel() {
  onPress("swap", () => act.play("swap").catch(act.complain));
  onPress("resume", act.botMoves);
  onPress("again", () => act.newGame(state.choices).catch(act.complain));
  onPress("undo", act.undo);
  onPress("hint", () => act.hint().catch(act.complain));
  onPress("resign", act.resign);
  $("controls").addEventListener("change", ({ target: { name, value } }) =>
    name === "mode" ? act.setMode(value) : act.setLevel(value),
  );
  for (const move of state.config.extra_moves) {
    const button = html("button", { class: "extra" }, capital(move));
    button.addEventListener("click", () => act.play(move).catch(act.complain));
    $("undo").before(button);
  }
  wireSetup();
}

function wireSetup() {
  const form = $("setup");
  form.addEventListener("change", () => act.editDraft((d) => (d.turn = form.elements.turn.value)));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    act.finishDraft().catch(act.complain);
  });
  onPress("setup-clear", () => act.editDraft((draft) => (draft.stones = {})));
  onPress("setup-cancel", () => act.setMode(state.game.mode));
}

export function drawPanel() {
  const { draft, game, notice } = state;
  for (const colour of ["black", "white"]) drawSeat(colour);
  setText($("headline"), headline());
  setText($("detail"), detail());
  $("detail").classList.toggle("problem", Boolean(notice?.problem));
  $("controls").elements.mode.value = draft ? "setup" : game.mode;
  $("controls").elements.level.value = level().key;
  $("setup").hidden = !draft;
  if (draft) $("setup").elements.turn.value = draft.turn;
  for (const id of ["actions", "chances", "record"]) $(id).hidden = Boolean(draft);
  drawActions();
}

function drawSeat(colour) {
  const seat = $(`seat-${colour}`);
  const nodes = path(state.game.tree);
  const name = playerName(colour, nodes);
  const captured = nodes.flatMap((node) => (node.colour === colour ? node.captured : [])).length;
  const isActive = !state.draft && !is.isOver() && here().turn === colour;
  setText(seat.querySelector("b"), name || capital(colour));
  setText(seat.querySelector("small"), captured ? `${captured} captured` : "");
  seat.title = name;
  seat.classList.toggle("active", isActive);
  seat.classList.toggle("thinking", isActive && state.thinking);
}

function drawActions() {
  const mayMove = is.mayMove() && !state.thinking;
  const isFinished = is.isOver() && state.game.seated && !is.isStudying();
  $("swap").hidden = !(mayMove && here().can_swap);
  $("resume").hidden = !is.isBotsTurn() || state.thinking;
  $("again").hidden = !isFinished;
  $("hint").hidden = isFinished || is.isStudying() || !$("resume").hidden;
  $("resign").hidden = $("hint").hidden || !is.isPlaying() || !$("swap").hidden;
  for (const id of ["first", "last"]) $(id).hidden = !is.isStudying();
  setEnabled($("undo"), Boolean(is.mayUndo()));
  for (const button of [$("hint"), ...document.querySelectorAll("#actions .extra")]) {
    setEnabled(button, mayMove);
  }
  setEnabled($("resign"), !is.isOver() && here().next === null);
}
