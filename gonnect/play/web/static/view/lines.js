// The list of best moves. Pointing at one, or pressing it, lays its line out on the board.

import { refresh } from "../actions.js";
import { $, html, redraw, setAttribute, setText } from "./dom.js";
import { isOver, isStudying, state } from "../state.js";
import { count, percent } from "./words.js";

const SHOWN = 4;

const candidateAt = (target) =>
  state.analysis?.candidates.find(({ move }) => move === target.closest("button")?.dataset.move);

function preview(candidate) {
  if ((candidate ?? null) === state.preview) return;
  state.preview = candidate ?? null;
  refresh();
}

export function wireLines() {
  let byMouse = false;
  $("ownership").checked = state.showOwnership;
  $("ownership").addEventListener("change", () => {
    state.showOwnership = $("ownership").checked;
    refresh();
  });
  $("lines").addEventListener("pointermove", ({ pointerType, target }) => {
    byMouse = pointerType === "mouse";
    if (byMouse) preview(candidateAt(target));
  });
  $("lines").addEventListener("pointerleave", () => {
    if (byMouse) preview(null);
    byMouse = false;
  });
  $("lines").addEventListener("click", ({ target }) => {
    const candidate = candidateAt(target);
    preview(!byMouse && candidate?.move === state.preview?.move ? null : candidate);
  });
}

export function drawLines() {
  const { analysis } = state;
  const best = analysis?.candidates.slice(0, SHOWN) ?? [];
  $("lines-card").hidden = !isStudying();
  $("ownership").disabled = analysis?.ownership === null;
  setText($("effort"), effort(analysis));
  redraw($("lines"), best, () => best.map(listItem));
  for (const button of $("lines").querySelectorAll("button")) {
    setAttribute(button, "aria-pressed", button.dataset.move === state.preview?.move);
  }
}

function effort(analysis) {
  if (isOver()) return "";
  if (!analysis) return "Thinking…";
  return analysis.proven ? "A certain result" : count(analysis.visits, "position");
}

function listItem({ move, value, line }) {
  const parts = [
    html("b", {}, move),
    html("span", {}, ` ${percent(value)}% `),
    html("small", {}, line.slice(1).join(" ")),
  ];
  return html("li", {}, html("button", { "data-move": move }, ...parts));
}
