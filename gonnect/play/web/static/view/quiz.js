// The worst moves, and the controls of Try again and of puzzles.

import { complain, show } from "../actions.js";
import { nextPuzzle } from "../files.js";
import { closeQuiz, nextMistake, showAnswer, tryAgain, worstMoves } from "../quiz.js";
import { here, state } from "../state.js";
import { $, html, onPress, redraw, setAttribute, setEnabled, setText } from "./dom.js";

export function wireQuiz() {
  $("worst").addEventListener("click", ({ target }) => {
    if (target.dataset.node) show(Number(target.dataset.node));
  });
  onPress("retry", tryAgain);
  onPress("quiz-answer", () => showAnswer().catch(complain));
  onPress("quiz-next", () => (state.game.quiz.file ? nextPuzzle().catch(complain) : nextMistake()));
  onPress("quiz-close", closeQuiz);
}

export function drawQuiz() {
  const worst = worstMoves().map(({ id, number, move, mistake }) => [
    id,
    number,
    move,
    mistake.loss,
  ]);
  redraw($("worst"), worst, () => worst.map(chip));
  for (const button of $("worst").children) {
    setAttribute(button, "aria-current", Number(button.dataset.node) === here().id ? "step" : null);
  }
  setEnabled($("retry"), worst.length > 0);
  const { quiz } = state.game;
  $("quiz").hidden = !quiz;
  if (!quiz) return;
  setText($("quiz-title"), `${quiz.file ? "Puzzle" : "Mistake"} ${quiz.number} of ${quiz.count}`);
  setEnabled($("quiz-answer"), quiz.isOpen);
  setEnabled($("quiz-next"), quiz.number < quiz.count);
  $("quiz-next").classList.toggle("primary", !quiz.isOpen);
}

function chip([id, number, move, loss]) {
  const title = `Move ${number}, ${move}, cost ${Math.round(100 * loss)}%`;
  return html("button", { "data-node": id, title, "aria-label": title }, move);
}
