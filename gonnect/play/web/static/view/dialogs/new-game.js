// New game: the gallery of games, the options of the chosen one, and the earlier games.

import { complain } from "../../actions.js";
import { configOf } from "../../api.js";
import { newGame, takeUp } from "../../games.js";
import { gameResult } from "../../record.js";
import { state } from "../../state.js";
import { positions, realLine } from "../../tree.js";
import { $, html, onPress } from "../dom.js";
import { capital, count, pairing, sizeOptions, summary } from "../words.js";

let offered; // The promise of the config whose options the form is to show; null if it fails.

export function wireNewGame() {
  const form = $("new-form");
  const { size, level, colour, swap, handicap } = form.elements;
  const hasGallery = state.config.games.length > 1;
  $("new-dialog").classList.toggle("wide", hasGallery);
  $("gallery").hidden = $("new-rules").hidden = !hasGallery;
  onPress("new", () => {
    const { config, choices } = state;
    if (hasGallery && !$("gallery").firstChild) $("gallery").append(...gallery(config.games));
    handicap.value = choices.handicap;
    swap.checked = choices.swap;
    colour.value = choices.colour;
    offered = offer(
      config,
      choices.game === config.game ? choices.size : config.size,
      choices.level,
    );
    listEarlier();
    $("new-dialog").showModal();
    if (hasGallery) form.elements.game.value = config.game;
    $("gallery").querySelector(":checked")?.focus();
  });
  $("gallery").addEventListener("change", ({ target }) => {
    $("new-rules").replaceChildren("Loading…");
    offered = configOf(target.value).then(
      (config) => target.checked && offer(config, config.size, level.value),
      (error) => $("new-rules").replaceChildren(capital(error.message)),
    );
  });
  handicap.addEventListener("change", () => (swap.disabled = handicap.value > 0));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const config = await offered;
    if (!config || !$("new-dialog").open) return;
    $("new-dialog").close();
    const board = { game: config.game, size: Number(size.value), swap: swap.checked };
    const sides = { level: level.value, colour: colour.value, handicap: Number(handicap.value) };
    newGame({ ...board, ...sides }).catch(complain);
  });
}

function gallery(games) {
  const card = ({ name, title, goal, has_bot: hasBot }) =>
    html(
      "label",
      {},
      html("input", { type: "radio", name: "game", value: name }),
      html("img", {
        loading: "lazy",
        alt: "",
        src: `api/picture?game=${encodeURIComponent(name)}`,
      }),
      html("b", {}, title),
      html("small", {}, hasBot ? goal : `${goal} It has no trained bot.`),
    );
  return [...new Set(games.map(({ family }) => family))].flatMap((family) => [
    html("h3", {}, family),
    ...games.filter((game) => game.family === family).map(card),
  ]);
}

function offer(config, chosenSize, chosenLevel) {
  const { size, level, swap, handicap } = $("new-form").elements;
  const rule = ([name, text]) => html("p", {}, html("b", {}, `${name}. `), text);
  $("new-rules").replaceChildren(...Object.entries(config.about.rules).map(rule));
  size.replaceChildren(...sizeOptions(config));
  size.value = chosenSize;
  level.replaceChildren(...config.levels.map(({ key, name }) => new Option(name, key)));
  if (config.levels.some(({ key }) => key === chosenLevel)) level.value = chosenLevel;
  if (!config.has_handicap) handicap.value = 0;
  for (const option of handicap.options) option.disabled = !config.has_handicap && option.value > 0;
  swap.closest("label").hidden = !config.has_swap;
  swap.disabled = handicap.value > 0;
  return config;
}

const titleOf = (game) => state.config.games.find(({ name }) => name === game)?.title ?? game;

function listEarlier() {
  const item = (game, index) => {
    const { tree, names, draft } = game;
    const real = realLine(tree);
    const about = summary(
      `${titleOf(tree.start.game)} ${tree.start.size}`,
      pairing(names?.black, names?.white),
      count(positions(real).length - 1, "move"),
      gameResult(game),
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
