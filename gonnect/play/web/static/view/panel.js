// The players, the status, and the controls for the turn at hand.
//
// Every button has a place of its own, and keeps it while it is unavailable. So a second press
// never lands on another.

import * as act from "../actions.js";
import { saveGame } from "../files.js";
import * as games from "../games.js";
import { copyLink } from "../link.js";
import { playOrGuess as play } from "../quiz.js";
import * as is from "../state.js";
import { here, state } from "../state.js";
import { $, html, onPress, redraw, setEnabled, setText } from "./dom.js";
import { capital, detail, headline, level, notes, playerName, sideName } from "./words.js";

export function wirePanel() {
  onPress("save", () => saveGame().catch(act.complain));
  onPress("link", () => copyLink().catch(act.complain));
  onPress("swap", () => play("swap"));
  onPress("resume", act.botMoves);
  onPress("again", () => games.playAgain().catch(act.complain));
  onPress("move-up", () => games.playAgain(act.earnedLevel()).catch(act.complain));
  onPress("undo", () => (state.begun ? act.cancel() : act.undo()));
  onPress("hint", () => act.hint().catch(act.complain));
  onPress("resign", act.resign);
  $("extras").addEventListener("click", ({ target }) => {
    if (target.getAttribute("aria-disabled") === "false") play(target.value);
  });
  $("controls").addEventListener("change", ({ target: { name, value } }) =>
    name === "mode" ? games.setMode(value).catch(act.complain) : act.setLevel(value),
  );
  wireSetup();
}

function wireSetup() {
  const form = $("setup");
  form.addEventListener("change", () =>
    games.editDraft((d) => (d.turn = form.elements.turn.value)),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    games.finishDraft().catch(act.complain);
  });
  onPress("setup-clear", () => games.editDraft((draft) => (draft.stones = {})));
  onPress("setup-cancel", games.dropDraft);
}

export function drawPanel() {
  const { game, notice, config, unkept } = state;
  const { draft } = game;
  const { mode, level: levels } = $("controls").elements;
  const { tool } = $("setup").elements;
  if (tool.value === "grey" && !config.has_grey) tool.value = "black";
  setText($("title"), config.about.title);
  for (const colour of ["black", "white"]) drawSeat(colour);
  setText($("headline"), headline());
  setText($("detail"), detail());
  $("detail").classList.toggle("problem", Boolean(notice?.problem));
  setText($("notes"), notes().join(" "));
  setText($("unkept"), unkept ? `The browser cannot keep ${unkept}: save before you reload.` : "");
  redraw(levels, config.levels, () => config.levels.map(({ key, name }) => new Option(name, key)));
  mode.value = draft ? "setup" : game.mode;
  levels.value = level().key;
  $("setup").hidden = !draft;
  if (draft) $("setup").elements.turn.value = draft.turn;
  $("grey-tool").hidden = !config.has_grey;
  $("actions").hidden = Boolean(draft);
  for (const id of ["chances", "record"]) $(id).hidden = Boolean(draft) || is.isGuessing();
  drawActions();
}

function drawSeat(colour) {
  const seat = $(`seat-${colour}`);
  const name = playerName(colour);
  const captured = is.played().flatMap((node) => (node.colour === colour ? is.captures(node) : []));
  const isActive = !state.game.draft && !is.isOver() && here().turn === colour;
  const isUnsettled = !state.game.draft && is.isUnsettled();
  const disc = seat.querySelector(".disc");
  disc.className = `disc ${isUnsettled ? "unsettled" : colour}`;
  disc.ariaLabel = isUnsettled ? "No colour yet" : capital(colour);
  setText(seat.querySelector("b"), name || (isUnsettled ? sideName(colour) : capital(colour)));
  const score = !state.game.draft && (state.begun ?? here()).score?.[colour];
  const taken = captured.length ? `${captured.length} captured` : "";
  setText(seat.querySelector("small"), score ? `Score ${score.join("-") || 0}` : taken);
  seat.title = name;
  seat.classList.toggle("active", isActive);
  seat.classList.toggle("thinking", isActive && state.thinking);
}

function drawActions() {
  const extras = state.config.extra_moves;
  const mayMove = is.mayMove() && !state.thinking;
  redraw($("extras"), extras, () =>
    extras.map((value) => html("button", { value }, capital(value))),
  );
  for (const button of $("extras").children) {
    setEnabled(button, mayMove && is.extras().includes(button.value));
    button.classList.toggle("primary", is.hinted()[0] === button.value);
  }
  setEnabled($("hint"), mayMove && !is.isGuessing());
  $("swap").hidden = !state.config.has_swap;
  setEnabled($("swap"), mayMove && here().can_swap && !state.begun);
  setEnabled($("resume"), is.isBotsTurn() && !state.thinking);
  setText($("undo"), state.begun ? "Cancel" : "Undo");
  setEnabled($("undo"), Boolean(state.begun ?? is.undoTarget()));
  setEnabled($("resign"), is.isPlaying() && !is.isOver() && !is.problem());
  $("again").hidden = !(is.isOver() && state.game.choices && !state.game.draft);
  const earned = !$("again").hidden && act.earnedLevel();
  $("move-up").hidden = !earned;
  if (earned) setText($("move-up"), `${state.run.wins} wins in a row! Try ${earned.name}`);
}
