// The rules, the keys, and what an exported file holds.

import { state } from "../../state.js";
import { $, html, onPress } from "../dom.js";

const definitions = (texts) =>
  Object.entries(texts).flatMap(([name, text]) => [html("dt", {}, name), html("dd", {}, text)]);

export function wireRules() {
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
