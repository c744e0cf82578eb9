// Finding a better move than one that was played: in the game's worst mistakes, or in puzzles.
//
// quiz: { at: the position's node, played, answers: good moves, the best first,
//         isOpen: until it is answered, number, count,
//         and either all the `questions`, or the `file` of puzzles that holds them }

import { advance, arrive, askHere, complain, play, tell } from "./actions.js";
import { markOn } from "./record.js";
import { afterSwap, here, isGuessing, state } from "./state.js";
import { isSameTurn } from "./study.js";
import { children, gameOf, line, positions, realLine, visit } from "./tree.js";

const MOST_MISTAKES = 5;

/** Those of the line on show, worst first, with their numbers. Against the bot, only yours. */
export function worstMoves() {
  const { tree, you } = state.game;
  const nodes = positions(line(tree));
  return nodes
    .map((node, number) => ({ ...node, number, before: nodes[number - 1] }))
    .filter(({ mistake, before }) => mistake && before.best)
    .filter(({ colour, before }) => !you || colour === afterSwap(you, before))
    .sort((a, b) => b.mistake.loss - a.mistake.loss)
    .slice(0, MOST_MISTAKES);
}

/** From the mistake on show, if it is one of them. */
export function tryAgain() {
  const worst = worstMoves();
  const questions = worst.map(({ parent, move, before }) => ({
    at: parent,
    played: move,
    answers: [before.best],
  }));
  pose(questions, Math.max(worst.findIndex(({ id }) => id === here().id) + 1, 1));
}

export const nextMistake = () => pose(state.game.quiz.questions, state.game.quiz.number + 1);

function pose(questions, number) {
  const quiz = { ...questions[number - 1], isOpen: true, questions, number };
  Object.assign(state.game, { mode: "study", quiz: { ...quiz, count: questions.length } });
  visit(state.game.tree, quiz.at);
  arrive();
}

/** A record is a puzzle if it ends in a good move, beside which is a bad one. */
export function puzzleIn(tree) {
  const end = positions(realLine(tree)).at(-1);
  if (!end.move || markOn(end) !== "good") return null;
  const tried = positions(children(tree, tree.nodes[end.parent]));
  const marked = (name) => tried.filter((node) => name in node.properties).map(({ move }) => move);
  const [played] = marked("BM");
  return played ? { at: end.parent, played, answers: marked("TE") } : null;
}

export const playOrGuess = (pick) => play(pick, isGuessing() ? guess : undefined).catch(complain);

async function guess(step) {
  const { played, answers } = state.game.quiz;
  const { move } = step;
  const refuse = (why) => tell(`${why}. Try another`, { problem: true, point: move.split(",")[0] });
  if (answers.some((answer) => isSameTurn(step, answer))) return settle(step, `Right: ${move}!`);
  arrive();
  if (isSameTurn(step, played)) return refuse(`${move} is the move that was played`);
  tell(`Judging ${move}…`);
  const best = await answerStep();
  const { value } = await assess(best.move, 0);
  const { mistake } = await assess(move, best.swapped === here().swapped ? value : -value);
  if (mistake) return refuse(`${move} costs ${Math.round(100 * mistake.loss)}%`);
  settle(step, `Good: the bot finds ${move} about as good as ${best.move}`);
}

/** The review's opinion of a move here, if Black's value before it is `before`. */
async function assess(move, before) {
  const game = gameOf(state.game.tree);
  const values = [...game.moves.map(() => 0), before, null];
  const made = game.moves.push(move);
  const { positions, mistakes } = await askHere("review", { game, values });
  return { value: positions[made].value, mistake: mistakes[made] };
}

const answerStep = async () => (await askHere("play", { move: state.game.quiz.answers[0] })).step;

export async function showAnswer() {
  arrive();
  const step = await answerStep();
  settle(step, `${step.move} was better than ${state.game.quiz.played}`);
}

function settle(step, words) {
  state.game.quiz.isOpen = false;
  advance(step);
  tell(words);
}

export function closeQuiz() {
  state.game.quiz = null;
  arrive();
}
