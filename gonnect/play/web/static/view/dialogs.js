// New game, Open and Rules; and games that are dropped or pasted on the page.

import { complain, newGame, restorePrevious } from "../actions.js";
import { $, html, onPress, setText } from "./dom.js";
import { openGame, saveGame } from "../files.js";
import { state } from "../state.js";
import { capital } from "./words.js";

const option = (value, text) => html("option", { value }, text);
const sizeName = (size) => capital(state.config.size_names[size]).replace("x", " × ");
const sizeOptions = () => state.config.sizes.map((size) => option(size, sizeName(size)));

export function wireDialogs() {
  for (const button of document.querySelectorAll("[data-close]")) {
    button.addEventListener("click", () => button.closest("dialog").close());
  }
  for (const select of document.querySelectorAll("select[name=level]")) {
    select.append(...state.config.levels.map(({ key, name }) => option(key, name)));
  }
  onPress("save", () => saveGame().catch(complain));
  wireNewGame();
  wireOpen();
  wireDropAndPaste();
  wireRules();
}

function wireNewGame() {
  const { size, level, colour, swap } = $("new-form").elements;
  size.append(...sizeOptions());
  onPress("new", () => {
    for (const field of [size, level]) field.value = state.choices[field.name];
    colour.value = state.choices.colour;
    swap.checked = state.choices.swap;
    $("restore").hidden = !state.previous;
    $("new-dialog").showModal();
  });
  $("new-form").addEventListener("submit", (event) => {
    event.preventDefault();
    $("new-dialog").close();
    const board = { size: Number(size.value), swap: swap.checked };
    newGame({ ...board, level: level.value, colour: colour.value }).catch(complain);
  });
  onPress("restore", () => {
    $("new-dialog").close();
    restorePrevious();
  });
}

function wireOpen() {
  const { file, text, size, lettering } = $("open-form").elements;
  const open = async (event) => {
    event.preventDefault();
    try {
      await openGame(file.files[0] ?? text.value, { size: size.value, lettering: lettering.value });
      $("open-dialog").close();
      text.value = "";
    } catch (error) {
      setText($("open-problem"), `${capital(error.message)}.`);
    }
  };
  size.append(option("", "Standard"), ...sizeOptions());
  onPress("open", () => {
    file.value = "";
    setText($("open-problem"), "");
    $("open-dialog").showModal();
  });
  text.addEventListener("input", () => (file.value = ""));
  file.addEventListener("change", (event) => file.files.length && open(event));
  $("open-form").addEventListener("submit", open);
}

function wireDropAndPaste() {
  const take = (event, data) => {
    if (document.querySelector("dialog[open]")) return;
    event.preventDefault();
    if (data) openGame(data.files[0] ?? data.getData("text")).catch(complain);
  };
  document.addEventListener("dragover", (event) => take(event, null));
  document.addEventListener("drop", (event) => take(event, event.dataTransfer));
  document.addEventListener("paste", (event) => take(event, event.clipboardData));
}

function wireRules() {
  for (const [name, rule] of Object.entries(state.config.about.rules)) {
    $("rules-list").append(html("dt", {}, name), html("dd", {}, rule));
  }
  onPress("rules", () => $("rules-dialog").showModal());
}
