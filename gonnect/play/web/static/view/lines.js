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
  $("lines-card").hidden = !isStudying() || isOver();
  setText($("effort"), effort(analysis));
  redraw($("lines"), best, () => best.map(listItem));
  for (const button of $("lines").querySelectorAll("button")) {
    setAttribute(button, "aria-pressed", button.dataset.move === state.preview?.move);
  }
}

function effort(analysis) {
  if (!analysis) return "Thinking…";
  return analysis.proven
    ? "The result is certain"
    : `${count(analysis.visits, "position")} searched`;
}

function listItem({ move, value, line }) {
  const parts = [
    html("b", {}, move),
    html("span", {}, ` ${percent(value)}% `),
    html("small", {}, line.slice(1).join(" ")),
  ];
  return html("li", {}, html("button", { "data-move": move }, ...parts));
}
