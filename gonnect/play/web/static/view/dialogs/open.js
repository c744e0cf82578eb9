// Open; and games that are dropped or pasted on the page.

import { complain } from "../../actions.js";
import { openGame } from "../../files.js";
import { state } from "../../state.js";
import { $, onPress, setText } from "../dom.js";
import { capital, count, pairing, sizeOptions, summary } from "../words.js";

export function wireOpen() {
  const { file, text, size, lettering, swap_kind } = $("open-form").elements;
  const submit = async (event) => {
    event.preventDefault();
    try {
      const options = { size: size.value, lettering: lettering.value, swap_kind: swap_kind.value };
      await open(file.files[0] ?? text.value, options);
      text.value = "";
      $("open-dialog").close();
    } catch (error) {
      if ($("open-dialog").open) setText($("open-problem"), `${capital(error.message)}.`);
      else complain(error);
    }
  };
  onPress("open", () => {
    size.replaceChildren(new Option("Standard", ""), ...sizeOptions(state.config));
    file.value = lettering.value = swap_kind.value = "";
    setText($("open-problem"), "");
    $("open-dialog").showModal();
  });
  text.addEventListener("input", () => (file.value = ""));
  file.addEventListener("change", (event) => file.files.length && submit(event));
  $("open-form").addEventListener("submit", submit);
  wireDropAndPaste();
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

/** It asks for what the file leaves open. */
async function open(source, options) {
  const { games, is_unnamed: isUnnamed } = (await openGame(source, options)) ?? {};
  const withChoice = async (name, title, choices) => {
    const choice = await chosen(title, choices);
    if (choice) await open(source, { ...options, [name]: choice });
  };
  if (games)
    return withChoice("number", `The file holds ${count(games.length, "game")}`, games.map(entry));
  const kind = ({ name, title }) => new Option(title, name, false, name === state.config.game);
  if (isUnnamed) return withChoice("assume", "Which game is this?", state.config.games.map(kind));
}

function entry({ number, black, white, result, date, event, name, moves, problem }) {
  const facts = [name, pairing(black, white), result, count(moves, "move"), event, date];
  return new Option(`${number}. ${problem ?? summary(...facts)}`, number, false, number === 1);
}

/** The value of one of the options, or null if the question is cancelled. */
function chosen(title, options) {
  const { choice } = $("choose-form").elements;
  choice.replaceChildren();
  for (const option of options) choice.append(option);
  setText($("choose-title"), title);
  $("open-dialog").close();
  $("choose-dialog").showModal();
  return new Promise((settle) => {
    $("choose-dialog").onclose = () => $("choose-dialog").open || settle(null);
    $("choose-form").onsubmit = (event) => {
      event.preventDefault();
      settle(choice.value);
      $("choose-dialog").close();
    };
  });
}
