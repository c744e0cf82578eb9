// New game, Open and Rules; and games that are dropped or pasted on the page.

import { complain } from "../actions.js";
import { configOf } from "../api.js";
import { openGame, saveGame } from "../files.js";
import { newGame, takeUp } from "../games.js";
import { resultOf } from "../record.js";
import { state } from "../state.js";
import { positions, realLine } from "../tree.js";
import { $, html, onPress, setText } from "./dom.js";
import { capital, count } from "./words.js";

const sizeOptions = ({ sizes, size_names: names }) =>
  sizes.map((size) => new Option(capital(names[size]).replace("x", " × "), size));

const definitions = (texts) =>
  Object.entries(texts).flatMap(([name, text]) => [html("dt", {}, name), html("dd", {}, text)]);

const titleOf = (game) => state.config.games.find(({ name }) => name === game)?.title ?? game;
const summary = (...facts) => facts.filter(Boolean).join(" · ");
const pairing = (black, white) => (black || white) && `${black || "?"} – ${white || "?"}`;

export function wireDialogs() {
  for (const button of document.querySelectorAll("[data-close]")) {
    button.addEventListener("click", () => button.closest("dialog").close());
  }
  onPress("save", () => saveGame().catch(complain));
  wireNewGame();
  wireOpen();
  wireDropAndPaste();
  wireRules();
}

function wireNewGame() {
  const form = $("new-form");
  const { game, size, level, colour, swap, handicap } = form.elements;
  for (const { name, title, has_bot: hasBot } of state.config.games) {
    game.append(new Option(hasBot ? title : `${title} (no trained bot)`, name));
  }
  $("game-choice").hidden = game.length < 2;
  onPress("new", () => {
    const isSameGame = state.choices.game === state.config.game;
    handicap.value = state.choices.handicap;
    swap.checked = state.choices.swap;
    offer(state.config, isSameGame ? state.choices.size : state.config.size, state.choices.level);
    colour.value = state.choices.colour;
    listEarlier();
    $("new-dialog").showModal();
  });
  game.addEventListener("change", async () => {
    try {
      const config = await configOf(game.value);
      if (config.game === game.value) offer(config, config.size, level.value);
    } catch (error) {
      $("new-rules").replaceChildren(capital(error.message));
    }
  });
  handicap.addEventListener("change", () => (swap.disabled = handicap.value > 0));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    $("new-dialog").close();
    const board = { game: game.value, size: Number(size.value), swap: swap.checked };
    const sides = { level: level.value, colour: colour.value, handicap: Number(handicap.value) };
    newGame({ ...board, ...sides }).catch(complain);
  });
}

function offer(config, chosenSize, chosenLevel) {
  const { game, size, level, swap, handicap } = $("new-form").elements;
  const rule = ([name, text]) => html("p", {}, html("b", {}, `${name}. `), text);
  game.value = config.game;
  $("new-rules").replaceChildren(...Object.entries(config.about.rules).map(rule));
  size.replaceChildren(...sizeOptions(config));
  size.value = chosenSize;
  level.replaceChildren(...config.levels.map(({ key, name }) => new Option(name, key)));
  if (config.levels.some(({ key }) => key === chosenLevel)) level.value = chosenLevel;
  // A game without swap has its own way to be fair, which stones set out by hand would undo.
  const hasHandicap = config.has_swap && config.longest_turn === 1;
  if (!hasHandicap) handicap.value = 0;
  for (const option of handicap.options) option.disabled = !hasHandicap && option.value > 0;
  swap.closest("label").hidden = !config.has_swap;
  swap.disabled = handicap.value > 0;
}

function listEarlier() {
  const item = (game, index) => {
    const { tree, names, draft } = game;
    const real = realLine(tree);
    const about = summary(
      `${titleOf(tree.start.game)} ${tree.start.size}`,
      pairing(names?.black, names?.white),
      count(positions(real).length - 1, "move"),
      resultOf(real),
      draft && "being set up",
    );
    const text = index ? about : "Go back to the previous game";
    const button = html("button", { type: "button", class: "link", title: about }, text);
    button.addEventListener("click", () => {
      $("new-dialog").close();
      takeUp(game).catch(complain);
    });
    return button;
  };
  $("earlier").replaceChildren(...state.earlier.map(item));
}

/** Opens the file, or asks which of its games is wanted. */
async function open(source, options) {
  const games = await openGame(source, options);
  if (!games) return;
  const { number } = $("choose-form").elements;
  number.replaceChildren();
  for (const { number: nth, black, white, result, date, event, name, moves, problem } of games) {
    const facts = [name, pairing(black, white), result, count(moves, "move"), event, date];
    number.append(new Option(`${nth}. ${problem ?? summary(...facts)}`, nth));
  }
  number.selectedIndex = 0;
  setText($("choose-title"), `The file holds ${count(games.length, "game")}`);
  $("choose-form").onsubmit = submitting("choose", () =>
    openGame(source, { ...options, number: number.value }),
  );
  showDialog("choose");
}

function showDialog(name) {
  setText($(`${name}-problem`), "");
  $(`${name}-dialog`).showModal();
}

/** A dialog's handler. The dialog closes if `act` succeeds, and otherwise says why it did not. */
const submitting = (name, act) => async (event) => {
  event.preventDefault();
  try {
    await act();
    $(`${name}-dialog`).close();
  } catch (error) {
    setText($(`${name}-problem`), `${capital(error.message)}.`);
  }
};

function wireOpen() {
  const { file, text, size, lettering } = $("open-form").elements;
  const submit = submitting("open", async () => {
    await open(file.files[0] ?? text.value, { size: size.value, lettering: lettering.value });
    text.value = "";
  });
  onPress("open", () => {
    const chosen = size.value;
    size.replaceChildren(new Option("Standard", ""), ...sizeOptions(state.config));
    if (state.config.sizes.includes(Number(chosen))) size.value = chosen;
    file.value = "";
    showDialog("open");
  });
  text.addEventListener("input", () => (file.value = ""));
  file.addEventListener("change", (event) => file.files.length && submit(event));
  $("open-form").addEventListener("submit", submit);
}

function wireDropAndPaste() {
  const take = (event, data) => {
    if (document.querySelector("dialog[open]")) return;
    event.preventDefault();
    if (data) open(data.files[0] ?? data.getData("text")).catch(complain);
  };
  document.addEventListener("dragover", (event) => take(event, null));
  document.addEventListener("drop", (event) => take(event, event.dataTransfer));
  document.addEventListener("paste", (event) => take(event, event.clipboardData));
}

function wireRules() {
  const { holds, licences = {} } = state.config;
  const licence = ([name, text]) =>
    html("details", {}, html("summary", {}, name), html("pre", {}, text));
  $("about").hidden = !holds;
  $("holds").append(...definitions(holds ?? {}));
  $("licences").append(...Object.entries(licences).map(licence));
  onPress("rules", () => {
    $("rules-list").replaceChildren(...definitions(state.config.about.rules));
    $("rules-dialog").showModal();
  });
}
